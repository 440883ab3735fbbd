//! Quantities with a current value and a maximum.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Stat;
use crate::rules::{Symbol, clamp_damage};

/// A resource, such as health or mana, with a value between 0 and a maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Pool {
    /// The current value.
    pub current: f64,
    /// The maximum value.
    pub max: f64,
}

impl Pool {
    /// Creates a pool whose current value and maximum are both `max`.
    pub fn full(max: f64) -> Self {
        Self {
            current: clamp_damage(max),
            max: clamp_damage(max),
        }
    }

    /// Returns `current / max`, from 0 to 1.
    #[inline]
    pub fn fraction(&self) -> f64 {
        clamp_damage(self.current / self.max).min(1.0)
    }

    /// Adds `amount`, clamped to the maximum, and returns the amount added.
    #[inline]
    pub fn restore(&mut self, amount: f64) -> f64 {
        let gained = clamp_damage(amount).min(clamp_damage(clamp_damage(self.max) - self.current));
        if gained > 0.0 {
            self.current = (self.current + gained).min(self.max);
        }
        gained
    }

    /// Sets the maximum to `max`, and clamps the current value to it.
    pub fn set_max(&mut self, max: f64) {
        self.max = clamp_damage(max);
        self.current = self.current.min(self.max);
    }

    /// Sets the maximum to `max`, and adds any increase to the current value unless that is 0.
    pub fn grow_to(&mut self, max: f64) {
        let gained = max - self.max;
        self.set_max(max);
        if self.current > 0.0 {
            self.restore(gained);
        }
    }
}

/// A game-defined resource such as rage or stagger. Its maximum is the stat `max_NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct ResourcePool {
    /// The current value; in a level, the value at the start.
    #[reflect(@0.0..=1e12_f64)]
    pub current: f64,
    /// The base value of the maximum.
    #[reflect(@0.0..=1e12_f64)]
    pub max: f64,
    /// The change per second, applied four times a second. A negative value is a decay.
    #[reflect(@-1e12..=1e12_f64)]
    pub per_second: f64,
    /// Seconds for which `per_second` pauses after a change in the opposite direction.
    #[reflect(@0.0..=86400.0_f64)]
    pub delay: f64,
}

impl Default for ResourcePool {
    fn default() -> Self {
        Self {
            current: 0.0,
            max: 100.0,
            per_second: 0.0,
            delay: 0.0,
        }
    }
}

/// A combatant's game-defined resources, by name. A game may edit them at any time.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)]
#[component(summary_tick)]
pub struct Pools(pub(crate) BTreeMap<Symbol, PoolState>);

/// A [`ResourcePool`] with the state of its regeneration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PoolState {
    pub pool: ResourcePool,
    pub max_stat: Symbol,
    /// The value at the last update, by which changes are detected.
    pub last_value: Option<f64>,
    pub next_pulse: Option<f64>,
}

impl Pools {
    /// Adds or replaces the pool `name`.
    pub fn with(mut self, name: impl Into<Symbol>, pool: ResourcePool) -> Self {
        let name = name.into();
        let max_stat = Self::get_max_stat(name).name().into();
        let state = PoolState {
            pool,
            max_stat,
            last_value: None,
            next_pulse: None,
        };
        self.0.insert(name, state);
        self
    }

    /// Returns the stat that is the maximum of the pool `name`.
    pub fn get_max_stat(name: Symbol) -> Stat {
        Stat::Named(format!("max_{name}").as_str().into())
    }

    /// Returns the pool `name`.
    pub fn get(&self, name: impl Into<Symbol>) -> Option<&ResourcePool> {
        Some(&self.0.get(&name.into())?.pool)
    }

    /// Returns the pool `name` for editing. Its value is clamped to its maximum afterwards.
    pub fn get_mut(&mut self, name: impl Into<Symbol>) -> Option<&mut ResourcePool> {
        Some(&mut self.0.get_mut(&name.into())?.pool)
    }

    /// Iterates over the pools in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &ResourcePool)> {
        self.0.iter().map(|(&name, state)| (name, &state.pool))
    }

    /// Copies the current value and the timers of each pool that `previous` has too.
    #[cfg(feature = "levels")]
    pub(crate) fn inherit_state(&mut self, previous: &Self) {
        for (name, state) in &mut self.0 {
            if let Some(old) = previous.0.get(name) {
                let pool = ResourcePool {
                    current: old.pool.current,
                    ..state.pool
                };
                *state = PoolState { pool, ..*old };
            }
        }
    }

    /// Returns the first pool in `costs` that is missing or holds less than its cost.
    pub fn find_shortage(&self, costs: impl IntoIterator<Item = (Symbol, f64)>) -> Option<Symbol> {
        let is_short = |&(name, cost): &_| self.get(name).is_none_or(|pool| pool.current < cost);
        Some(costs.into_iter().find(is_short)?.0)
    }

    /// Subtracts all of `costs`, or nothing.
    ///
    /// # Errors
    ///
    /// Returns the result of [`Self::find_shortage`].
    pub fn spend(
        &mut self,
        costs: impl IntoIterator<Item = (Symbol, f64)> + Clone,
    ) -> Result<(), Symbol> {
        self.find_shortage(costs.clone()).map_or(Ok(()), Err)?;
        for (name, cost) in costs {
            self.0
                .entry(name)
                .and_modify(|state| state.pool.current -= cost);
        }
        Ok(())
    }
}
