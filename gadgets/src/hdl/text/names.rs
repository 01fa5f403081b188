//! Which names each item of a module reads and writes, and the rules that need no more than that.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::Parser;
use super::declarations::Shape;
use crate::hdl::{Error, Place};

pub type Names = BTreeSet<Rc<str>>;

/// The names in one item. What it writes, it also reads.
#[derive(Clone, Default)]
pub struct Uses {
    pub place: Place,
    pub read: Names,
    /// Assigned with `=`, and with `<=`.
    pub blocking: Names,
    pub deferred: Names,
    /// The arguments of tasks.
    pub passed: Names,
    pub counters: Names,
    pub declared: Names,
}

impl Uses {
    fn written(&self) -> impl Iterator<Item = &Rc<str>> {
        self.blocking.iter().chain(&self.deferred)
    }

    fn reads_from_outside(&self) -> impl Iterator<Item = &Rc<str>> {
        let is_own = |name: &Rc<str>| self.declared.contains(name) || self.blocking.contains(name);
        self.read.iter().filter(move |name| !is_own(name))
    }
}

/// A module's names, on top of those of the packages before it.
#[derive(Clone, Default)]
pub struct Scope {
    /// Signals, and the labels of blocks.
    pub declared: Names,
    constants: Names,
    pub types: Names,
    /// Ports, and all that an instance or an `always` block may drive.
    pub driven: Names,
    pub shapes: HashMap<Rc<str>, Rc<Shape>>,
    /// The delay after each variable's `<=`.
    pub delays: HashMap<Rc<str>, f64>,
    pub instances: Names,
    pub paths: Vec<(Place, Vec<Rc<str>>)>,
    /// Functions and tasks.
    pub routines: HashMap<Rc<str>, Uses>,
    pub continuous: Vec<Uses>,
    pub initials: Vec<Uses>,
    /// The `always @*` blocks.
    pub starred: Vec<Uses>,
    /// The bodies of the loops whose counter belongs to the module.
    pub loops: Vec<Uses>,
}

impl Scope {
    pub fn declare(&mut self, name: &Rc<str>, is_constant: bool, is_input: bool, is_type: bool) {
        let list = match (is_constant, is_type) {
            (true, _) => &mut self.constants,
            (_, true) => &mut self.types,
            _ => &mut self.declared,
        };
        list.insert(name.clone());
        self.driven.extend(is_input.then(|| name.clone()));
    }

    /// The functions and tasks that an item calls, and those that they do.
    fn calls<'a>(&'a self, uses: &'a Uses) -> Vec<&'a Uses> {
        let (mut found, mut seen) = (Vec::new(), Names::new());
        let mut names: Vec<_> = uses.read.iter().collect();
        while let Some(name) = names.pop() {
            if let Some(routine) = self
                .routines
                .get(name)
                .filter(|_| seen.insert(name.clone()))
            {
                found.push(routine);
                names.extend(routine.reads_from_outside());
            }
        }
        found
    }

    /// What they read, other than through their arguments.
    fn read_by_calls(&self, uses: &Uses) -> Names {
        let calls = self.calls(uses).into_iter();
        calls.flat_map(Uses::reads_from_outside).cloned().collect()
    }

    /// The names whose value may change once the simulation is under way.
    fn varying(&self) -> Names {
        let is_signal = |name: &Rc<str>| {
            !self.routines.contains_key(name)
                && (self.declared.contains(name) || !self.constants.contains(name))
        };
        let is_fed = |uses: &&Uses| uses.reads_from_outside().any(is_signal);
        let fed = self
            .continuous
            .iter()
            .filter(is_fed)
            .flat_map(Uses::written);
        let by_tasks = self.routines.values().flat_map(|uses| {
            uses.written()
                .filter(|name| !uses.declared.contains(*name) && !uses.counters.contains(*name))
        });
        fed.chain(&self.driven)
            .chain(by_tasks)
            .filter(|name| is_signal(name))
            .cloned()
            .collect()
    }

    pub fn check(&self, module: &str) -> Result<(), Error> {
        for (place, path) in &self.paths {
            let is_local = self.declared.contains(&path[0])
                || self.constants.contains(&path[0])
                || path[0].starts_with("genblk");
            if !is_local
                || *path[0] == *module
                || path.iter().any(|name| self.instances.contains(name))
            {
                let path = path.join(".");
                return Err(place.refuse(format_args!("`{path}` reaches into another module")));
            }
        }
        for body in &self.loops {
            let calls = self.calls(body);
            let mut changed = calls
                .iter()
                .flat_map(|call| call.blocking.difference(&call.declared));
            if let Some(name) = changed.find(|name| body.counters.contains(*name)) {
                return Err(body.place.refuse(format_args!(
                    "`{name}` counts this loop, and a function or task in it changes `{name}`"
                )));
            }
        }
        let varying = self.varying();
        let items = self.continuous.iter().map(|uses| (uses, false));
        for (uses, is_starred) in items.chain(self.starred.iter().map(|uses| (uses, true))) {
            let wakes = |name: &Rc<str>| is_starred && uses.read.contains(name);
            if let Some(name) = self
                .read_by_calls(uses)
                .intersection(&varying)
                .find(|name| !wakes(name))
            {
                return Err(uses.place.refuse(format_args!(
                    "a function or task here reads `{name}`, which is not its argument, so a \
                     simulator misses a change of it"
                )));
            }
            let is_woken = uses
                .reads_from_outside()
                .any(|name| varying.contains(name) && !uses.deferred.contains(name));
            if is_starred && !is_woken && uses.written().chain(&uses.passed).next().is_some() {
                let problem =
                    "this block reads no signal that changes, so a simulator never runs it";
                return Err(uses.place.refuse(problem));
            }
        }
        let is_set = |name: &Rc<str>| {
            let mut items = self.continuous.iter().chain(&self.initials);
            varying.contains(name) || items.any(|uses| uses.blocking.contains(name))
        };
        for uses in &self.initials {
            let by_calls = self.read_by_calls(uses);
            let mut read = uses
                .reads_from_outside()
                .chain(by_calls.difference(&uses.blocking));
            if let Some(name) = read.find(|name| !uses.deferred.contains(*name) && is_set(name)) {
                return Err(uses.place.refuse(format_args!(
                    "an initial value must be a constant, and this one reads `{name}`"
                )));
            }
        }
        Ok(())
    }
}

impl Parser {
    /// Parses an item, and returns the names in it.
    pub(super) fn using(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Uses, Error> {
        let fresh = Uses {
            place: self.next_place(),
            ..Uses::default()
        };
        let outer = std::mem::replace(&mut self.uses, fresh);
        let parsed = parse(self);
        let uses = std::mem::replace(&mut self.uses, outer);
        parsed.map(|()| uses)
    }
}
