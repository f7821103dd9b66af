//! Global exits, for a format that has none.

use super::inline::Budget;
use super::{Exit, Flow, Pace, Scribe, Text, TooLarge, When};
use rustc_hash::FxHashSet;

impl Flow {
    /// Gives each step that can be interrupted its own copy of each global exit, and of each detour that comes back.
    pub fn spread_global_exits(&mut self, scribe: &mut Scribe<'_>) -> Result<(), TooLarge> {
        let (mut budget, arrivals) = (Budget::default(), self.arrivals());
        let global = std::mem::take(&mut self.anywhere);
        let is_detour: Vec<bool> = self.steps.iter().map(|it| it.pace != Pace::Ends && it.exits.is_empty()).collect();
        let mut is_kept = vec![true; self.steps.len()];
        global.iter().for_each(|exit| scribe.excuse(&exit.origin, "No node lets a global exit interrupt it."));
        // A detour that only one global exit leads to lives on in its copies alone.
        let is_copied = |exit: &Exit| is_detour[exit.to] && arrivals[exit.to] == 2;
        let copied: FxHashSet<usize> = global.iter().filter(|exit| is_copied(exit)).map(|exit| exit.to).collect();
        for index in 0..self.steps.len() {
            let step = &self.steps[index];
            if !step.interruptible || step.pace != Pace::Waits || copied.contains(&index) {
                continue;
            }
            let own: FxHashSet<String> = step.exits.iter().filter_map(|it| Some(it.name.clone()?.value)).collect();
            let is_offered = |exit: &&Exit| exit.to != index && exit.name.iter().all(|name| !own.contains(&name.value));
            let mut copies: Vec<Exit> = global.iter().filter(is_offered).cloned().collect();
            for exit in &mut copies {
                budget.exit(exit)?;
                exit.origin = exit.origin.clone().roughly("There are no global exits, so each node has a copy of it.");
                if is_detour[exit.to] {
                    let mut detour = self.steps[exit.to].clone();
                    budget.step(&detour)?;
                    is_kept[exit.to] = !copied.contains(&exit.to);
                    detour.origin = detour.origin.roughly("A detour is copied for each node that it must go back to.");
                    let words = Text::made("This is dealt with, so go back to where the conversation was");
                    (detour.pace, detour.exits) = (Pace::MovesOn, vec![Exit { words, ..Exit::to(index) }]);
                    exit.to = self.add(detour);
                }
            }
            let exits = &mut self.steps[index].exits;
            exits.extend(copies);
            exits.sort_by_key(|exit| exit.when == When::Otherwise);
        }
        is_kept.resize(self.steps.len(), true);
        self.keep(&is_kept);
        Ok(())
    }
}
