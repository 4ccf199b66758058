//! One student's total over katas that differ in size. Every student has the same maximum.

use crate::text::rounded;

/// What a cell of the table holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Score {
    Points(f64),
    Excused,
    Unknown,
}

impl Score {
    pub(crate) fn points(self) -> Option<f64> {
        if let Score::Points(points) = self { Some(points) } else { None }
    }
}

/// How a column counts in the total.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    /// What its points are multiplied by. With 0, it plays no part.
    pub(super) factor: f64,
    /// Its highest score. With 0, it is all extra credit, which is added as it is and never dropped.
    pub(super) max: f64,
}

impl Worth {
    pub(super) fn weighted_max(self) -> f64 {
        self.max * self.factor
    }
}

/// One of a student's scores, with its weight.
struct Counted {
    points: f64,
    max: f64,
}

/// The total of a student with full marks: that of all columns but the `drop_lowest` smallest.
pub(super) fn highest_total(columns: &[Worth], drop_lowest: usize) -> f64 {
    let mut sizes: Vec<f64> = columns.iter().map(|it| it.weighted_max()).filter(|max| *max > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.iter().skip(drop_lowest).sum()
}

/// The sum of the weighted scores, without those that are excused or dropped.
///
/// What is left is scaled to the [`highest_total`], so an excused kata counts as its average. One score is always left.
pub(super) fn total(scores: &[Score], columns: &[Worth], drop_lowest: usize) -> Score {
    let mut counted = Vec::new();
    let mut extra = 0.0;
    let mut has_excuse = false;
    for (score, column) in scores.iter().zip(columns).filter(|(_, column)| column.factor > 0.0) {
        match *score {
            Score::Unknown => return Score::Unknown,
            Score::Excused => has_excuse = true,
            Score::Points(points) if column.max == 0.0 => extra += points * column.factor,
            Score::Points(points) => {
                counted.push(Counted { points: points * column.factor, max: column.weighted_max() })
            }
        }
    }
    if counted.is_empty() && has_excuse {
        return Score::Excused;
    }
    let dropped = drop_lowest.min(counted.len().saturating_sub(1));
    let mut points: f64 = counted.iter().map(|score| score.points).sum();
    if has_excuse || dropped > 0 {
        points = best_share(&mut counted, dropped) * highest_total(columns, drop_lowest);
    }
    Score::Points(rounded(points + extra))
}

/// The highest share of their points that the scores reach when this many are dropped.
///
/// The lowest percent is not always the one to drop: a large kata a little above it can pull the share down more. If it
/// were dropped all the same, more points could give a lower total. So each round drops those that lie the most points
/// below the share so far, until the share stops rising.
fn best_share(scores: &mut [Counted], dropped: usize) -> f64 {
    let mut best = 0.0;
    loop {
        let above_best = |score: &Counted| score.points - best * score.max;
        scores.sort_by(|one, other| above_best(one).total_cmp(&above_best(other)));
        let kept = &scores[dropped..];
        let share = kept.iter().map(|it| it.points).sum::<f64>() / kept.iter().map(|it| it.max).sum::<f64>();
        if share <= best {
            return best;
        }
        best = share;
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{Excused, Points, Unknown};
    use super::*;

    fn columns<const N: usize>(maxima: [f64; N], factors: [f64; N]) -> Vec<Worth> {
        maxima.into_iter().zip(factors).map(|(max, factor)| Worth { factor, max }).collect()
    }

    #[test]
    fn katas_of_one_size_are_added_up_without_the_lowest() {
        let scores = [10.0, 6.0, 8.0].map(Points);
        assert_eq!(total(&scores, &columns([10.0; 3], [1.0; 3]), 0), Points(24.0));
        assert_eq!(total(&scores, &columns([10.0; 3], [1.0; 3]), 1), Points(18.0));
        assert_eq!(total(&scores, &columns([10.0; 3], [1.0, 0.0, 1.0]), 1), Points(10.0));
        assert_eq!(total(&[Points(10.0), Unknown], &columns([10.0; 2], [1.0; 2]), 1), Unknown);
    }

    #[test]
    fn a_dropped_zero_costs_nothing_whatever_its_size_or_weight() {
        for worth in
            [columns([100.0, 250.0, 100.0], [1.0; 3]), columns([100.0, 250.0, 50.0], [1.0, 1.0, 2.0])]
        {
            let total = |shares: [f64; 3]| {
                let scores = shares.iter().zip(&worth).map(|(share, column)| Points(share * column.max));
                total(&Vec::from_iter(scores), &worth, 1)
            };
            for shares in [[1.0, 1.0, 1.0], [0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.5, 1.0]] {
                assert_eq!(total(shares), Points(350.0), "{shares:?}");
            }
            assert_eq!(total([0.0, 0.0, 1.0]), Points(175.0));
        }
    }

    #[test]
    fn a_large_kata_just_above_the_lowest_percent_is_dropped() {
        let worth = columns([100.0, 250.0, 20.0], [1.0; 3]);
        for large in [125.0, 130.0] {
            assert_eq!(total(&[100.0, large, 10.2].map(Points), &worth, 1), Points(321.42));
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn more_points_never_give_a_lower_total(
            maxima in proptest::array::uniform5(1.0..300.0),
            shares in proptest::array::uniform5(0.0..1.0),
            drop_lowest in 0..4_usize,
        ) {
            let worth = columns(maxima, [1.0; 5]);
            let mut scores: Vec<Score> = maxima.iter().zip(shares).map(|(max, share): (_, f64)| Points(max * share)).collect();
            let before = total(&scores, &worth, drop_lowest).points();
            scores[0] = Points(maxima[0] * (shares[0] + 0.05));
            assert!(total(&scores, &worth, drop_lowest).points() >= before);
        }
    }

    #[test]
    fn an_excused_kata_counts_as_the_average_of_those_that_are_kept() {
        let worth = columns([10.0, 10.0, 30.0], [1.0; 3]);
        assert_eq!(total(&[Excused, Points(2.0), Points(30.0)], &worth, 0), Points(40.0));
        assert_eq!(total(&[Excused, Points(0.0), Points(15.0)], &worth, 1), Points(20.0));
        assert_eq!(total(&[Excused, Points(5.0), Excused], &worth, 1), Points(20.0));
        assert_eq!(total(&[Excused; 3], &worth, 1), Excused);
    }

    #[test]
    fn a_column_of_extra_credit_is_never_dropped_or_scaled() {
        let worth = columns([10.0, 20.0, 0.0], [1.0; 3]);
        assert_eq!(total(&[10.0, 0.0, 3.0].map(Points), &worth, 1), Points(23.0));
    }
}
