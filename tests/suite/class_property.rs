//! Seeded classes with awkward names, namesakes, teams and stray files, in each layout of download.

use crate::support::*;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const CLASSES_A_LAYOUT: u64 = 3;
const STUDENTS: usize = 5;
const NAMES: [&str; 8] =
    [". Mononym", "~x", "target", "Room 101", "Student Öne", "O'Student, Two", "学生 三", "Late Attempt"];
const LOGINS: [&str; 8] = ["target", "~x", "007", "7", "a_b", "a_b_2", "one.two", "åsa"];
const GITHUB_LOGINS: [&str; 8] = ["a", "a-1", "b-a", "lab-1", "007", "7", "target", "group"];
const STRAYS: [&str; 4] = [".DS_Store", "__MACOSX/._x", "notes.md", "list.csv"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Folder,
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
    Brightspace,
    /// Classroom 50's clones, one for each student.
    Clones,
    TeamClones,
}

struct Student {
    name: String,
    login: String,
    /// The platform's id.
    number: usize,
    /// The place of the student who hands in this one's work: their own, unless they are in a team.
    leader: usize,
}

impl Student {
    /// Each work has its own score, so a score under the wrong id is seen.
    fn score(&self) -> usize {
        self.leader + 1
    }
}

/// A kata of one function a student, each worth a point.
fn write_course(class: &Class) {
    let mut manifest = "format = 1\ntitle = \"Tiny\"\nfiles = [\"tiny.rs\"]\n".to_owned();
    for at in 0..STUDENTS {
        manifest += &format!(
            "[[part]]\nid = \"f{at}\"\npoints = 1\n[[part.check]]\nid = \"examples\"\ntitle = \"works\"\n\
             kind = \"examples\"\nexamples = [{{ args = '2', returns = '4' }}]\n"
        );
    }
    write(class.path("course/checks/tiny/kata.toml"), manifest);
    write(class.path("course/solutions/tiny/tiny.rs"), code(STUDENTS));
    write(class.path("course/skeleton/tiny/tiny.rs"), code(0));
    write(class.path("course/skeleton/tiny/README.md"), "# Tiny\n");
}

fn code(score: usize) -> String {
    let function =
        |at| format!("fn f{at}(n: i32) -> i32 {{ {} }}\n", if at < score { "n * 2" } else { "todo!()" });
    (0..STUDENTS).map(function).collect::<String>() + "fn main() {}\n"
}

fn students(layout: Layout, random: &mut Pcg64) -> Vec<Student> {
    let mut logins =
        if matches!(layout, Layout::Clones | Layout::TeamClones) { GITHUB_LOGINS } else { LOGINS };
    logins.shuffle(random);
    let mut all = Vec::new();
    for (at, login) in logins.into_iter().take(STUDENTS).enumerate() {
        let name = NAMES.choose(random).unwrap().to_string();
        all.push(Student { name, login: login.to_owned(), number: 4711 + at, leader: at });
    }
    if layout == Layout::Brightspace {
        // Its download has only names to go by.
        all.iter_mut().for_each(|student| student.name += &format!(" {}", student.number));
    } else {
        all[1].name = all[0].name.clone();
    }
    if matches!(layout, Layout::Moodle | Layout::Gradescope | Layout::TeamClones) {
        all[4].leader = 3;
    }
    all
}

fn is_in_team(student: &Student, all: &[Student]) -> bool {
    all.iter().filter(|other| other.leader == student.leader).count() > 1
}

/// The work under one of the names that students give it, and sometimes the skeleton beside it.
fn own_files(student: &Student, random: &mut Pcg64) -> Vec<(String, Vec<u8>)> {
    let work = code(student.score()).into_bytes();
    let skeleton = ("tiny.rs", code(0).into_bytes());
    let files = match random.random_range(0..5) {
        0 => vec![("tiny.rs", work)],
        1 => vec![("1_tiny.rs", work)],
        2 => vec![skeleton, ("tiny_final.rs", work)],
        3 => vec![skeleton, ("work.zip", zipped([("src/tiny.rs", &work[..])]))],
        _ => vec![("hw-1.tar.gz", crate::class_handins::tar_gz(&[("hw/tiny.rs", &work)]))],
    };
    files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect()
}

/// The files, with the `.git` of a repository that has a commit for each.
fn in_repository(files: &[(String, Vec<u8>)]) -> Vec<(String, Vec<u8>)> {
    let folder = tempfile::TempDir::new().unwrap();
    for (name, bytes) in files {
        commit(folder.path(), name, bytes, 1);
    }
    files_in(folder.path()).into_iter().collect()
}

fn download(layout: Layout, all: &[Student], random: &mut Pcg64) -> Vec<(String, Vec<u8>)> {
    let mut files = vec![(STRAYS.choose(random).unwrap().to_string(), b"stray".to_vec())];
    let (mut index, mut teams) = (String::new(), Vec::new());
    for (at, student) in all.iter().enumerate().filter(|(at, student)| student.leader == *at) {
        let Student { name, login, number, .. } = student;
        let word = ["attempt", "poging", "Tentative"].choose(random).unwrap();
        let attempt = format!("Lab_1_{login}_{word}_2026-03-02-10-00-00");
        let mut own = own_files(student, random);
        if matches!(layout, Layout::Clones | Layout::TeamClones) {
            own = in_repository(&own);
        }
        for (file, bytes) in own {
            // An earlier attempt has the same files, and no points.
            let earlier = match layout {
                Layout::Blackboard => Some(format!("Lab_1_{login}_{word}_2026-03-01-10-00-00_{file}")),
                Layout::Brightspace => Some(format!("{number}-9 - {name} - Mar 2, 2026 930 AM/{file}")),
                _ => None,
            };
            files.extend(
                earlier
                    .filter(|_| at % 2 == 0)
                    .map(|path| (path, code(0).replace("todo!()", "n").into_bytes())),
            );
            let path = match layout {
                Layout::Folder => format!("{login}/{file}"),
                Layout::Canvas => {
                    let sortable =
                        name.to_lowercase().replace(" 101", "_101").replace(|c| " .,'~".contains(c), "");
                    format!("{sortable}_{number}_{}_{file}", 90_000 + files.len())
                }
                // The team's number is also that of the first participant.
                Layout::Moodle if is_in_team(student, all) => {
                    format!("Team A_4711_assignsubmission_file/{file}")
                }
                Layout::Moodle => format!("{name}_{number}_assignsubmission_file/{file}"),
                Layout::Blackboard => format!("{attempt}_{file}"),
                Layout::Gradescope => format!("submission_{at}/{file}"),
                Layout::Brightspace => format!("{number}-9 - {name} - Mar 2, 2026 115 PM/{file}"),
                Layout::Clones => format!("intro-lab-1-{login}/{file}"),
                Layout::TeamClones => format!("intro-lab-1-group-{number}/{file}"),
            };
            files.push((path, bytes));
        }
        if layout == Layout::Blackboard {
            files.push((format!("{attempt}.txt"), format!("Name: {name} ({login})\n").into_bytes()));
        }
        let members = Vec::from_iter(all.iter().filter(|it| it.leader == at).map(|it| &it.login));
        teams.push(serde_json::json!({"slug": format!("classroom50-group-0-{number}"), "members": members}));
        index += &format!("submission_{at}:\n  :submitters:\n");
        for member in all.iter().filter(|member| member.leader == at) {
            index += &format!("  - :name: \"{}\"\n    :sid: '{}'\n", member.name, member.login);
        }
    }
    if layout == Layout::TeamClones {
        let json = serde_json::json!({"assignments": {"lab-1": {"teams": teams}}});
        files[0] = ("teams.json".to_owned(), json.to_string().into_bytes());
    }
    if layout == Layout::Gradescope {
        files.push(("submission_metadata.yml".to_owned(), index.into_bytes()));
    }
    files
}

/// Moodle's worksheet, or else Canvas's gradebook.
fn sheet(layout: Layout, all: &[Student], random: &mut Pcg64) -> String {
    let mut rows = Vec::new();
    for student in all {
        let Student { name, login, number, .. } = student;
        let team = if is_in_team(student, all) { "Team A" } else { "" };
        rows.push(match layout {
            Layout::Moodle => format!("Participant {number},\"{name}\",{login},{team},\n"),
            _ => format!("\"{name}\",{number},{login},A\n"),
        });
    }
    rows.shuffle(random);
    let header = match layout {
        Layout::Moodle => "Identifier,Full name,Username,Group,Grade\n",
        _ => "Student,ID,SIS Login ID,Section\n",
    };
    header.to_owned() + &rows.concat()
}

fn assert_everyone_has_their_own_score(layout: Layout) {
    let class = Class::of(&[]);
    write_course(&class);
    for seed in 0..CLASSES_A_LAYOUT {
        let mut random = Pcg64::seed_from_u64(100 * layout as u64 + seed);
        let all = students(layout, &mut random);
        let files = download(layout, &all, &mut random);
        write(class.path("class.zip"), zipped(files.iter().map(|(name, bytes)| (name, &bytes[..]))));
        write(class.path("sheet.csv"), sheet(layout, &all, &mut random));
        let flag = if layout == Layout::Moodle { "--worksheet" } else { "--roster" };
        let mut grade = class.grade("tiny", "f0,f1,f2,f3,f4");
        if matches!(layout, Layout::Clones | Layout::TeamClones) {
            grade.args(["--deadline", "2026-03-02 23:59 UTC", "--late-penalty", "10"]);
        }
        let said = stdout(grade.args(["--course", "course", flag, "sheet.csv"]), 0);
        let context = format!("{layout:?}, seed {seed}: {said}");

        let (mut rows, mut uploads) = (Vec::new(), Vec::new());
        for student in &all {
            let (number, score) = (student.number, student.score());
            if layout == Layout::Moodle {
                uploads.push(format!("Participant {number}|{score}.00"));
                let name = if is_in_team(student, &all) { "Team A" } else { &student.name };
                rows.push(format!("{name}|{score}|final"));
            } else {
                uploads.push(format!("{number}|{score}"));
                rows.push(format!("{}|{score}|final", student.name));
            }
        }
        let mut uploaded = match layout {
            Layout::Moodle => class.table("moodle.csv", &["Identifier", "Grade"]),
            _ => class.table("canvas.csv", &["ID", "tiny"]),
        };
        uploaded.sort();
        assert_eq!(uploaded, uploads, "{context}");
        // A Moodle team has one row in grades.csv, and each member has one in the upload.
        if layout == Layout::Moodle {
            rows.dedup();
        }
        let mut graded = class.table("grades.csv", &["name", "score", "status"]);
        graded.sort();
        rows.sort();
        assert_eq!(graded, rows, "{context}");
        let mut ignored = class.table("ignored.csv", &["reason"]);
        ignored.retain(|reason| !reason.contains("another attempt"));
        assert_eq!(ignored.len(), 1, "{context}");
        std::fs::remove_dir_all(class.path("out")).unwrap();
    }
}

#[test]
fn in_a_plain_folder() {
    assert_everyone_has_their_own_score(Layout::Folder);
}

#[test]
fn in_canvass_download() {
    assert_everyone_has_their_own_score(Layout::Canvas);
}

#[test]
fn in_moodles_download() {
    assert_everyone_has_their_own_score(Layout::Moodle);
}

#[test]
fn in_blackboards_download() {
    assert_everyone_has_their_own_score(Layout::Blackboard);
}

#[test]
fn in_gradescopes_export() {
    assert_everyone_has_their_own_score(Layout::Gradescope);
}

#[test]
fn in_brightspaces_download() {
    assert_everyone_has_their_own_score(Layout::Brightspace);
}

#[test]
fn in_clones() {
    assert_everyone_has_their_own_score(Layout::Clones);
}

#[test]
fn in_the_clones_of_teams() {
    assert_everyone_has_their_own_score(Layout::TeamClones);
}
