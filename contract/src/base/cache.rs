//! A bounded memory of pure results, keyed by a cell of some lattice.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) type Key = [i32; 2];

/// Keeps what was used lately, in two generations: when the young one is full, the old one is dropped.
pub(super) struct Cache<T> {
    generations: Mutex<[Generation; 2]>,
    capacity: usize,
    holds: PhantomData<T>,
}

/// Its values have no type, so that all caches share one copy of the map's code.
type Generation = BTreeMap<Key, Arc<dyn Any + Send + Sync>>;

impl<T: Any + Send + Sync> Cache<T> {
    pub(super) fn new(capacity: usize) -> Cache<T> {
        Cache { generations: Mutex::default(), capacity, holds: PhantomData }
    }

    /// The value for `key`. `make` runs outside the lock, so two threads may both compute one value.
    pub(super) fn get(&self, key: Key, make: impl FnOnce() -> T) -> Arc<T> {
        let typed = |value| Arc::<dyn Any + Send + Sync>::downcast(value).expect("a cache holds one type");
        let older = {
            let [young, old] = &*self.lock();
            if let Some(value) = young.get(&key) {
                return typed(value.clone());
            }
            old.get(&key).cloned()
        };
        let value = older.map_or_else(|| Arc::new(make()), typed);
        let [young, old] = &mut *self.lock();
        if young.len() >= self.capacity / 2 {
            *old = std::mem::take(young);
        }
        young.insert(key, value.clone());
        value
    }

    /// Drops what has not been used since the last time, however much room there is.
    pub(super) fn age(&self) {
        let [young, old] = &mut *self.lock();
        *old = std::mem::take(young);
    }

    fn lock(&self) -> MutexGuard<'_, [Generation; 2]> {
        self.generations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What one thread last took from a [`Cache`], to take again without its lock.
pub(super) struct Recent<T>([RefCell<Option<Taken<T>>>; RECENT_SIDE * RECENT_SIDE]);

type Taken<T> = (Key, Held<T>);
/// Counting an `Rc` needs no atomics.
type Held<T> = Rc<Arc<T>>;
/// The keys of any square of this side are all kept.
const RECENT_SIDE: usize = 8;

impl<T: Any + Send + Sync> Recent<T> {
    pub(super) fn new() -> Recent<T> {
        Recent([const { RefCell::new(None) }; _])
    }

    /// As [`Cache::get`].
    #[inline]
    pub(super) fn get(&self, cache: &Cache<T>, key: Key, make: impl FnOnce() -> T) -> Held<T> {
        let slot = &self.0[key[1] as usize % RECENT_SIDE * RECENT_SIDE + key[0] as usize % RECENT_SIDE];
        if let Some((_, value)) = slot.borrow().as_ref().filter(|(held, _)| *held == key) {
            return value.clone();
        }
        let value = Rc::new(cache.get(key, make));
        slot.replace(Some((key, value.clone())));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_is_in_use_and_stays_within_its_capacity() {
        let cache = Cache::new(8);
        cache.get([0, 0], || 0);
        for n in 1..100 {
            assert_eq!(*cache.get([n, 0], || n), n);
            cache.get([0, 0], || panic!("it was dropped while in use"));
        }
        assert!(cache.lock().iter().map(BTreeMap::len).sum::<usize>() <= 8);
        for _ in 0..2 {
            cache.age();
            cache.get([0, 0], || panic!("it was dropped while in use"));
        }
        assert_eq!(*cache.get([99, 0], || 0), 0);
    }
}
