//! The best move of a turn. The hint, the coach, the review and `--explain` all take it from here.

use super::ranking::{Grade, Judge};
use crate::bot::moves::Moves;
use crate::game::{Move, Pit, Placement};

/// How many moves, the best at first sight, are looked at one block further ahead.
const CONTENDERS: usize = 5;

/// A turn's best moves, and those that were asked about.
#[derive(Clone, Default)]
pub struct Assessment {
    /// The best first. It is empty if every move overflows.
    pub grades: Vec<Grade>,
    pub best_at_first_sight: Option<Move>,
}

impl Assessment {
    pub fn best(&self) -> Option<&Grade> {
        self.grades.first()
    }

    pub fn of(&self, mv: Move) -> Option<&Grade> {
        self.grades.iter().find(|grade| grade.placement.mv == mv)
    }
}

impl Judge {
    /// Looks at every move, and ahead from the best few and the `asked` ones. Which move is best
    /// does not depend on what is asked: an asked move can tie with it, but not pass it.
    pub fn assess(&mut self, pit: &Pit, moves: &Moves, asked: &[Placement]) -> Assessment {
        let ranking = self.rank(pit, moves, 0..moves.placements.len());
        let contenders = &ranking.grades[..ranking.grades.len().min(CONTENDERS)];
        let mut grades: Vec<Grade> =
            contenders.iter().map(|grade| self.look_ahead(&ranking, grade)).collect();
        grades.sort_by(|a, b| a.log_odds.total_cmp(&b.log_odds));
        for placement in asked {
            let Some(at_first_sight) = ranking.of(placement.mv) else { continue };
            if grades.iter().any(|grade| grade.index == at_first_sight.index) {
                continue;
            }
            let mut grade = self.look_ahead(&ranking, at_first_sight);
            if grade.log_odds < grades[0].log_odds {
                grade = Grade { log_odds: grades[0].log_odds, risk: grades[0].risk, ..grade };
            }
            grades.push(grade);
        }
        // The sort is stable, so the best move stays ahead of its ties.
        grades.sort_by(|a, b| a.log_odds.total_cmp(&b.log_odds));
        let best_at_first_sight = contenders.first().map(|grade| grade.placement.mv);
        Assessment { grades, best_at_first_sight }
    }
}
