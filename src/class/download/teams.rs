//! Gives each member of a team the team's hand-in.

use super::handin::Handin;
use crate::class::people::person::{Person, name_keys};
use crate::class::people::roster::Roster;

/// The team's hand-in as this member's. It keeps its label, by which the members are known to share it.
pub(super) fn for_member(team: &Handin, member: Person) -> Handin {
    let Person { submitted, is_marked_late, concerns, .. } = team.person.clone();
    let mut person = Person { submitted, is_marked_late, concerns, ..member };
    person.former_id = Some(team.person.id.clone());
    Handin { person, ..team.clone() }
}

/// A hand-in that is named after a team of the roster becomes one for each member.
pub(super) fn by_roster(handins: Vec<Handin>, roster: &Roster) -> Vec<Handin> {
    let mut all = Vec::new();
    for handin in handins {
        let Person { id, name, .. } = &handin.person;
        let own_name = name_keys(if name.is_empty() { id } else { name });
        let is_it = |team: &&String| !name_keys(team).is_disjoint(&own_name);
        match roster.teams.keys().find(is_it).filter(|_| !roster.logins.contains(&id.to_lowercase())) {
            Some(team) => all.extend(roster.teams[team].iter().map(|it| for_member(&handin, it.clone()))),
            None => all.push(handin),
        }
    }
    all
}
