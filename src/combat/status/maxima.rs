//! The base values of the maximums that modifiers have changed.

use serde::{Deserialize, Serialize};

use crate::{
    rules::clamp_damage,
    stats::{Pool, Stat},
};

/// One record for each of health, mana, AG and SD whose maximum differs from its base.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Maxima(Vec<Maximum>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Maximum {
    stat: Stat,
    base: f64,
    /// The pool after the last resize.
    resized: Pool,
    /// The pool from which `resized` was scaled. Scaling from it again accumulates no rounding.
    original: Pool,
}

impl Maxima {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the base of `pool`'s maximum `stat`. An edit of the maximum counts as one of the base.
    pub fn get_base(&self, stat: Stat, pool: &Pool) -> f64 {
        let record = self.0.iter().find(|record| record.stat == stat);
        record.map_or(pool.max, |record| {
            record.base + (pool.max - record.resized.max)
        })
    }

    /// Replaces the recorded base of `stat`. Returns `false` if its maximum has no modifiers.
    #[cfg(feature = "levels")]
    pub fn set_base(&mut self, stat: Stat, base: f64) -> bool {
        let record = self.0.iter_mut().find(|record| record.stat == stat);
        record.map(|record| record.base = base).is_some()
    }

    /// Makes the maximum of a newly inserted `pool` the base of `stat`, unless it is the final value.
    pub fn adopt_base(&mut self, stat: Stat, pool: &Pool) {
        let is_replaced =
            |record: &&mut Maximum| record.stat == stat && record.resized.max != pool.max;
        if let Some(record) = self.0.iter_mut().find(is_replaced) {
            (record.base, record.resized, record.original) = (pool.max, *pool, *pool);
        }
    }

    /// Adopts the record of `stat` from `previous` if it was lost while `pool` kept its maximum, as
    /// when a game removes or resets `Statuses`.
    pub fn recover_record(&mut self, previous: &Self, stat: Stat, pool: &Pool) {
        if self.0.iter().all(|record| record.stat != stat) {
            let is_lost = |record: &&Maximum| record.stat == stat && record.resized.max == pool.max;
            self.0.extend(previous.0.iter().find(is_lost));
        }
    }

    /// Returns `pool` with the maximum `max` and the same fraction, and records `base`.
    pub fn resize_pool(&mut self, stat: Stat, pool: Pool, base: f64, max: f64) -> Pool {
        let index = self.0.iter().position(|record| record.stat == stat);
        if max == pool.max
            && index
                .is_some_and(|index| self.0[index].resized.max == max && self.0[index].base == base)
        {
            return pool;
        }
        let record = index.map(|index| self.0.remove(index));
        let record = record.filter(|record| record.resized == pool);
        let original = record.map_or(pool, |record| record.original);
        let current = match original {
            Pool { current, max: old } if old == max || old <= 0.0 => current,
            Pool { current, max: old } => clamp_damage(current / old * max).min(clamp_damage(max)),
        };
        let resized = Pool { current, max };
        if max != base {
            self.0.push(Maximum {
                stat,
                base,
                resized,
                original,
            });
            self.0.sort_by_key(|record| record.stat);
        }
        resized
    }
}
