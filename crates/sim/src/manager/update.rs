//! Moving all of a manager's effects on, on any number of threads.
//!
//! Whatever depends on the order of the effects is settled on one thread, before and after they are simulated.

use std::sync::Arc;

use super::play::{Handle, ManagerEvent};
use super::playing::{Playing, time_in_range};
use super::viewer::Viewer;
use super::{Manager, Slot, playing_in};
use crate::instance::Depth;
use crate::workers::{among_workers, job_lengths, recycle, share_out, threads_for};

/// The steps of prewarms and of returns into view that any update may take: well under a millisecond.
const CATCH_UP_STEPS: u64 = 100_000;
/// A larger backlog is spread over this many updates.
const CATCH_UP_UPDATES: u64 = 8;

/// The ranks among the turns of an effect that is catching up, and of one that is not simulated.
const SEEKING: usize = 0;
const CULLED: usize = 1;

impl Manager {
    /// Moves every effect on by `seconds`. Those that none of the `viewers` can see are not simulated, and seek when
    /// they return. With no viewers, nothing is culled.
    ///
    /// Seeks and prewarms are spread over a few updates where they would cause a hitch, and the effect shows after that.
    pub fn update(&mut self, seconds: f64, viewers: &[Viewer]) {
        let threads = threads_for(self.slots.len() - self.free_slots.len(), self.options.threads);
        among_workers(threads, || {
            self.tick_clocks(time_in_range(seconds), viewers, threads);
            self.simulate(threads);
            self.report();
        });
    }

    /// Moves the clocks on, and decides which effects are simulated, and how densely.
    fn tick_clocks(&mut self, seconds: f64, viewers: &[Viewer], threads: usize) {
        let quality = self.quality();
        share_out(&mut vec![(); threads], jobs_of(&mut self.slots, threads), |(), slots| {
            playing_in(slots).for_each(|playing| playing.tick_clock(seconds, viewers, quality));
        });
        if let Some(budget) = self.budget {
            let all = self.slots.iter().filter_map(|slot| slot.playing.as_ref());
            self.shares.divide(budget, all.filter(|playing| playing.is_in_view()));
            for playing in playing_in(&mut self.slots).filter(|playing| playing.is_in_view()) {
                playing.instance.set_density(self.shares.density(playing.settings.priority));
            }
        }
    }

    fn simulate(&mut self, threads: usize) {
        let (mut turns, mut backlog): (Vec<(usize, &mut Playing)>, _) =
            (recycle(std::mem::take(&mut self.turns)), 0_u64);
        for playing in playing_in(&mut self.slots) {
            backlog = backlog.saturating_add(playing.backlog);
            // Copies of one program go together, so that it stays in the cache. Those that must seek take longest, and go first.
            let rank = match (playing.is_shown(), playing.is_in_view()) {
                (true, _) => Arc::as_ptr(playing.instance.program()).addr(),
                (false, true) => SEEKING,
                (false, false) => CULLED,
            };
            turns.push((rank, playing));
        }
        self.catch_up_pace = if backlog == 0 { 0 } else { self.catch_up_pace.max(backlog.div_ceil(CATCH_UP_UPDATES)) };
        let (mut allowance, mut seeking) = (self.catch_up_pace.max(CATCH_UP_STEPS), 0);
        for (_, playing) in turns.iter_mut().filter(|turn| turn.0 == SEEKING) {
            playing.take_turn(&mut allowance);
            seeking += 1;
        }
        // A sort of this type is not worth its bytes on the web.
        #[cfg(not(web_package))]
        turns.sort_unstable_by_key(|turn| turn.0);
        let (first, rest) = turns.split_at_mut(seeking);
        share_out(&mut vec![(); threads], first.chunks_mut(1).chain(jobs_of(rest, threads)), |(), mut turns| {
            while let Some((_, playing)) = turns.split_off_first_mut() {
                if let Some([first, second, third]) = turns.first_chunk().filter(|soon| soon[0].0 != CULLED) {
                    first.1.instance.prefetch(Depth::Emitters);
                    second.1.instance.prefetch(Depth::Shard);
                    third.1.instance.prefetch(Depth::Own);
                }
                playing.simulate(&self.colliders);
            }
        });
        self.turns = recycle(turns);
    }

    /// Lists what has happened, and lets go of the effects that are over.
    fn report(&mut self) {
        self.events.clear();
        self.cues.clear();
        for index in 0..self.slots.len() {
            let Slot { generation, playing: Some(playing) } = &mut self.slots[index] else { continue };
            let handle = Handle { slot: index as u32, generation: *generation };
            if playing.report(handle, &mut self.events, &mut self.cues) {
                self.events.push(ManagerEvent::Finished(handle));
                if !playing.settings.keep {
                    self.release(index);
                }
            }
        }
    }
}

/// The parts of a list for these threads to share.
fn jobs_of<T: Send>(mut list: &mut [T], threads: usize) -> impl Iterator<Item = &mut [T]> + Send {
    job_lengths(list.len(), threads).map_while(move |length| list.split_off_mut(..length))
}
