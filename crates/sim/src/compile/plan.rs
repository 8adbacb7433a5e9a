//! One emitter, flattened for the kernels.

use std::ops::Range;

use motefx_effect::model::{Facing, ModuleKind, OrientationBase, Renderer, Sizing, Space, WhenFull};
use motefx_effect::{Marker, Path, Problem, limits};

use super::extras::{Term, custom_data};
use super::flatten::FlatEmitter;
use super::history::{history, trail_of};
use super::key_times::KeyTimes;
use super::{BirthLimit, Forces, LightPlan, Nesting, Schedule};
use crate::modules::{
    Appearance, Collider, Launch, Looks, Modules, Mover, Orientation, PathPlan, Shape, Stage, SubEmitter, Turning,
};
use crate::pose::{Chain, Pose, Quat};
use crate::time::{Time, Timebase};
use crate::values::columns::Impacts;
use crate::values::fields::{Limit, SIGNED, Source};
use crate::values::{Columns, Field, Fields, History, Role, Slot};

const LIFETIMES: Limit = [0.0, limits::SECONDS];

/// With no budget of its own, an emitter that goes by distance has room for the game to move it this fast, in m/s.
pub const ASSUMED_SPEED: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Plan {
    /// Its place in the flat list, and in the file.
    pub index: usize,
    pub place: Path,
    /// What stands for it in a hash of its particles.
    pub identity: u32,
    /// What sets its randomness apart from other emitters'.
    pub salt: u32,
    /// Whether it emits by its own schedule: it is neither hidden nor a sub-emitter's.
    pub emits: bool,
    pub is_child: bool,
    /// What its particles stand for, if it is not in the file. Games and tools never see them.
    pub marker: Option<Marker>,
    pub role: Role,
    /// Whether its pool space moves with the effect.
    pub local: bool,
    /// Whether its sizes are on the screen, where no scale applies.
    pub sized_in_pixels: bool,
    pub schedule: Schedule,
    /// A cap that retires the oldest, or one that stops births.
    pub cap: Option<u32>,
    pub birth_limit: Option<BirthLimit>,
    /// Whether it leaves out the births that its cap retires within the tick that they fall in.
    pub skips_retired: bool,
    pub budget: u32,
    pub per_metre: f32,
    /// The shortest and the longest that a particle can live.
    pub lifetimes: [Time; 2],
    /// The longest that a particle is in the pool before its birth.
    pub wait: Time,
    /// The times on a child's own clock that its keys are read at.
    pub key_times: KeyTimes,
    /// The longest from a birth until nothing of that particle or its descendants is left.
    pub reach: Time,
    pub slots: Vec<Slot>,
    pub animated: Vec<Source>,
    /// The slots of its modules and layers begin here. Drawing reads no slot before them that can change.
    first_module_slot: usize,
    /// Which of its keyed or bound values are neither of its transforms nor of those, so that only births read them.
    birth_sources: Range<usize>,
    /// The position, rotation and scale of each transform between it and the effect, from the outermost to its own.
    pub transforms: Vec<[Field; 3]>,
    /// All of those together, unless one is keyed or bound.
    pub fixed_pose: Option<Pose>,
    pub nesting: Nesting,
    pub lifetime: Field,
    pub inherit_velocity: Field,
    pub inherits_velocity: bool,
    pub launch: Launch,
    pub looks: Looks,
    pub orientation: Orientation,
    pub turnings: Vec<Turning>,
    /// The turn that the tilt gives, if all particles have one tilt and keep it.
    pub shared_tilt: Option<Quat>,
    pub columns: Columns,
    /// The forces, and then whatever else moves particles.
    pub movers: Vec<Mover>,
    pub forces: Forces,
    /// How many of the first of them are gravity and wind in a frame that turns, and must not turn with it.
    pub upright_forces: usize,
    pub paths: Vec<PathPlan>,
    pub drags_by_size: bool,
    /// Whether its particles stay behind when the frame that they are attached to moves.
    pub chases_parent: bool,
    pub colliders: Vec<Collider>,
    /// Whether something other than momentum moves its particles, so that their velocity is what their moves show.
    pub carried: bool,
    /// Whether its particles are turned to point along their velocity.
    pub points_along_velocity: bool,
    pub appearance: Vec<Appearance>,
    pub appearance_needs_detail: bool,
    pub custom_data: Vec<Term>,
    pub lights: Vec<LightPlan>,
    pub children: Vec<SubEmitter>,
}

impl Plan {
    /// Compiles all but the drawing. The slots are left in `fields`, so that layers can add theirs.
    pub fn new(
        flat: &FlatEmitter<'_>,
        role: Role,
        timebase: &Timebase,
        fields: &mut Fields<'_>,
    ) -> Result<Self, Problem> {
        let FlatEmitter { index, emitter, is_child, .. } = *flat;
        let salt = flat.salt();
        let (nesting, transforms) = Nesting::new(flat, timebase, fields);
        let lifetime = fields.number(&emitter.lifetime, LIFETIMES);
        let inherit_velocity = fields.stream("inherit_velocity", 5).number(&emitter.inherit_velocity, [-10.0, 10.0]);
        let mut columns = Columns::new();
        let inherits = [
            flat.inherits[0] || (role.scales && role.attached_to.is_none()),
            flat.inherits[1] || Launch::gives_color(emitter),
        ];
        let looks = Looks::new(emitter, inherits, &mut columns, fields);
        let keeps_turn =
            role.turns || (role.inherits_frame && flat.transforms.iter().any(|own| own.rotation.is_keyed()));
        let orientation = Orientation::new(emitter, keeps_turn, &mut columns, fields);
        crate::modules::check_grids(emitter, &flat.place)?;
        let shape = Shape::new(&emitter.shape, emitter.launch.flat, fields, &flat.place.key("shape"))?;
        let launch = Launch::new(emitter, shape, timebase, fields);
        let first_module_slot = fields.slots.len();
        let Modules { mut movers, paths, colliders, appearance, turnings, children, steady } =
            Modules::new(emitter, salt, &flat.children, timebase, &mut columns, fields);
        if paths.iter().map(PathPlan::point_count).sum::<usize>() > limits::PATH_POINTS {
            let message = format!("its paths' points together are over the limit of {}", limits::PATH_POINTS);
            return Err(Problem::error(&flat.place.key("modules"), message));
        }
        let (custom_data, lights) = (custom_data(emitter, &mut columns, fields), LightPlan::all(emitter, fields));

        let is_upright = |mover: &Mover| matches!(mover, Mover::Gravity(_) | Mover::Wind(_));
        let mut upright_forces = 0;
        if role.turns && role.attached_to.is_some() {
            motefx_effect::sort_compactly(&mut movers, |a, b| is_upright(b).cmp(&is_upright(a)));
            upright_forces = movers.partition_point(is_upright);
        }
        let steady = steady && upright_forces == 0 && !flat.leaves_wake;

        // Gravity turns and scales with the emitter, and a closed form cannot follow that.
        let local = emitter.space == Space::Local;
        let scale_changes = flat.transforms.iter().any(|own| own.scale.is_animated());
        let axes_change = scale_changes || (local && flat.transforms.iter().any(|own| own.rotation.is_animated()));
        let trail = trail_of(emitter).map(|(_, trail)| trail);
        let spins_by_speed = turnings.iter().any(Turning::reads_speed);
        if !steady || spins_by_speed || (axes_change && !movers.is_empty()) || !colliders.is_empty() || trail.is_some()
        {
            columns.previous = Some(columns.add(3));
        }
        let sized_in_pixels =
            matches!(&emitter.renderer, Renderer::PointSprite(sprite) if sprite.sizing == Sizing::Pixels);
        if !sized_in_pixels && (role.inherits_frame || (!local && scale_changes)) {
            columns.birth_scale = Some(columns.add(1));
        }
        columns.frame = role.is_framed().then(|| columns.add_frame(&role));

        let chases_parent = role.follows
            && emitter
                .active_modules()
                .any(|module| matches!(&module.kind, ModuleKind::Homing(own) if own.chases_parent));
        let carried =
            chases_parent || !paths.is_empty() || movers.last().is_some_and(|mover| mover.stage() >= Stage::Scale);
        let points_along_velocity = emitter.renderer.facing() == Some(Facing::Velocity)
            || matches!(&emitter.renderer, Renderer::Mesh(mesh) if mesh.align)
            || orientation.base == OrientationBase::Velocity;
        let materials = emitter.renderer.material().into_iter().chain(trail.map(|trail| &trail.material));
        let frames_by_speed = materials.filter_map(|own| own.flipbook.as_ref()).any(|book| book.speeds.is_some());
        let shows_speed = matches!(emitter.renderer, Renderer::Line(_))
            || appearance.iter().any(Appearance::reads_speed)
            || frames_by_speed;
        let [slowest, fastest] = fields.extent(&emitter.speed, SIGNED);
        let drags = movers.iter().any(|mover| mover.steady_force(&fields.slots).is_some_and(|(_, drag)| drag > 0.0));
        let may_rest = !steady
            || launch.points.is_some()
            || drags
            || colliders.iter().any(Collider::spares)
            || (slowest..=fastest).contains(&0.0);
        if columns.previous.is_some()
            && !role.is_framed()
            && ((points_along_velocity && may_rest) || (shows_speed && carried))
        {
            columns.heading = Some(columns.add(3));
        }
        columns.life = (!colliders.is_empty() || role.ends_with_parent).then(|| columns.add(1));
        columns.contact = (!colliders.is_empty()).then(|| columns.add_contact());
        columns.drawn = columns.contact.map_or(columns.count, |contact| contact.hits);
        columns.history = trail.map(|trail| history(trail, timebase, &mut columns));
        if let Some(History { samples, .. }) =
            columns.history.filter(|_| colliders.iter().any(Collider::bounces) && !role.is_framed())
        {
            columns.impacts = Some(Impacts { column: columns.add(4 * samples), count: samples });
        }

        columns.strand = matches!(emitter.renderer, Renderer::Ribbon(_)).then(|| columns.add(1));
        columns.start = flat.keeps_start.then(|| columns.add(5));
        columns.travel = flat.leaves_wake.then(|| columns.add(2));

        let [shortest, longest] =
            fields.extent(&emitter.lifetime, LIFETIMES).map(|seconds| Time::from_seconds(seconds.into()));
        // A little slack covers the rounding of a lifetime drawn in 32 bits.
        let lifetimes = [
            (shortest - shortest / 1_000_000 - Time::UNIT).max(Time::ZERO),
            longest + longest / 1_000_000 + Time::UNIT,
        ];
        let emission = &emitter.emission;
        let assumed_budget = (f64::from(emission.per_metre) * ASSUMED_SPEED * longest.seconds()).min(1e4) as u32;
        let cap = Some(emission.cap).filter(|&cap| cap > 0 && emitter.enabled);
        let stops_births = emission.when_full == WhenFull::StopBirths || role.own_clock;
        let mut plan = Self {
            index,
            salt,
            place: flat.place.clone(),
            identity: flat.identity(),
            emits: flat.emits(),
            is_child,
            marker: flat.source.marker,
            role,
            local,
            sized_in_pixels,
            schedule: Schedule::new(flat, timebase, fields),
            cap: cap.filter(|_| !stops_births),
            birth_limit: None,
            skips_retired: false,
            budget: if emission.budget > 0 { emission.budget } else { assumed_budget },
            per_metre: emission.per_metre,
            lifetimes,
            wait: Time::ZERO,
            key_times: KeyTimes::default(),
            reach: Time::ZERO,
            slots: Vec::new(),
            animated: Vec::new(),
            first_module_slot,
            birth_sources: 0..0,
            transforms,
            fixed_pose: None,
            nesting,
            inherits_velocity: !local && emitter.inherit_velocity.as_constant() != Some([0.0; 4]),
            lifetime,
            inherit_velocity,
            launch,
            looks,
            shared_tilt: orientation.shared_tilt(emitter, &turnings),
            orientation,
            turnings,
            columns,
            drags_by_size: movers.iter().any(|mover| matches!(mover, Mover::Drag(drag) if drag.by_size)),
            forces: Forces::new(&movers, upright_forces),
            movers,
            upright_forces,
            paths,
            chases_parent,
            colliders,
            carried,
            points_along_velocity,
            appearance_needs_detail: frames_by_speed || appearance.iter().any(Appearance::needs_detail),
            appearance,
            custom_data,
            lights,
            children,
        };
        if let Some(cap) = cap.filter(|_| stops_births && plan.emits) {
            (plan.birth_limit, plan.cap) = BirthLimit::plan(&mut plan.schedule, [cap, plan.budget], longest, timebase);
        }
        Ok(plan)
    }

    /// Takes its slots, once its layers have added theirs.
    pub fn with_values(self, Fields { slots, animated, .. }: Fields<'_>) -> Self {
        let before = |slot: usize| animated.iter().take_while(|source| source.slot < slot).count();
        let birth_sources = before(3 * self.transforms.len())..before(self.first_module_slot);
        let mut plan = Self { slots, animated, birth_sources, ..self };
        plan.fixed_pose = plan.moving_sources().is_empty().then(|| plan.pose_of(0..plan.transforms.len(), &plan.slots));
        plan
    }

    /// Those of its keyed or bound values that are of its transforms, whose slots come first.
    #[inline]
    pub fn moving_sources(&self) -> &[Source] {
        &self.animated[..self.birth_sources.start]
    }

    /// Those of its keyed or bound values that drawing may read. The looks that can change are kept in columns.
    #[inline]
    pub fn drawn_sources(&self) -> &[Source] {
        &self.animated[self.birth_sources.end..]
    }

    /// Some of its transforms together, with these values.
    pub fn pose_of(&self, levels: Range<usize>, slots: &[Slot]) -> Pose {
        let mut chain = Chain::default();
        self.transforms[levels].iter().for_each(|fields| chain.push(fields.map(|field| field.shared_vector(slots))));
        chain.pose()
    }

    /// The place of the emitter whose particles its own must look at in each tick.
    #[inline]
    pub fn followed_parent(&self) -> Option<usize> {
        self.role.attached_to.filter(|_| self.role.follows || self.role.ends_with_parent)
    }

    /// The column of the strand, if its ribbon's points must be sorted by that, since each parent has its own.
    pub fn parent_strand(&self) -> Option<usize> {
        self.columns.strand.filter(|_| self.is_child)
    }

    /// Whether it is a child that can reach its cap, so that the births of all its parents must be put in order.
    #[inline]
    pub fn is_capped_child(&self) -> bool {
        self.is_child && self.cap.is_some()
    }

    /// Whether its particles are moved tick by tick. Otherwise their paths have a closed form.
    #[inline]
    pub fn is_stepped(&self) -> bool {
        self.columns.previous.is_some()
    }

    /// Whether its particles hit the colliders that a game gives.
    #[inline]
    pub fn hits_game(&self) -> bool {
        self.colliders.last().is_some_and(Collider::is_games)
    }

    /// The forces, and the other modules that move particles.
    #[cfg(feature = "gpu")]
    pub fn forces_and_others(&self) -> (&[Mover], &[Mover]) {
        self.movers.split_at(self.movers.len() - self.forces.others(&self.movers).len())
    }

    /// Whether nothing but its age can end a particle's life.
    #[inline]
    pub fn dies_only_of_age(&self) -> bool {
        self.cap.is_none() && !self.role.ends_with_parent && self.colliders.iter().all(Collider::spares)
    }

    /// How long a dead particle stays for its trail to run out.
    #[inline]
    pub fn after_death(&self) -> Time {
        self.columns.history.map_or(Time::ZERO, |history| history.duration)
    }

    /// The longest that a particle holds its slot.
    pub fn stay(&self, timebase: &Timebase) -> Time {
        self.wait + self.lifetimes[1] + self.after_death() + timebase.tick
    }
}
