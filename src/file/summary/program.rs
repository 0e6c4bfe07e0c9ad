//! What a program takes, returns and needs, and the programs of a profile.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::profile::XSpace;
use crate::program::{self, Program, ProgramError, Programs};

/// A tuple's leaves may share a long name and sharding, which each would repeat.
const MAX_LEAVES: usize = 100;

plain_data! {
    /// The arrays and tokens that a program takes and returns, with tuples flattened.
    pub struct Interface {
        /// How many it takes.
        pub parameter_count: usize,
        /// The first hundred of those.
        pub parameters: Vec<Leaf>,
        /// How many it returns.
        pub output_count: usize,
        /// The first hundred of those.
        pub outputs: Vec<Leaf>,
    }

    /// A parameter or an output.
    pub struct Leaf {
        /// A parameter's name.
        pub name: String,
        /// Its shape on one device, in XLA's text.
        pub shape: String,
        /// Its sharding, in XLA's text.
        pub sharding: Option<String>,
        /// Whether the program may overwrite this parameter.
        pub is_donated: bool,
    }

    /// The bytes that a program needs on one device, as JAX's `memory_analysis()` counts them.
    pub struct Memory {
        /// Parameters of the entry computation.
        pub parameters: u64,
        /// Outputs, those that reuse a donated parameter among them.
        pub outputs: u64,
        /// What counts as both a parameter and an output.
        pub aliased: u64,
        /// Constants.
        pub constants: u64,
        /// All others that are not local to a thread.
        pub temporary: u64,
    }

    /// A profile.
    pub struct Profile {
        /// The devices and hosts that it covers.
        pub planes: Vec<Plane>,
        /// The modules that it carries.
        pub modules: Vec<ProfiledModule>,
        /// Why those cannot be read, if they cannot.
        pub error: Option<String>,
    }

    /// The timelines of one device or host.
    pub struct Plane {
        /// Its name.
        pub name: String,
        /// How many events it has.
        pub events: usize,
    }

    /// A module in a profile.
    pub struct ProfiledModule {
        /// Its name.
        pub name: String,
        /// How many instructions it has.
        pub instructions: usize,
        /// Its buffers.
        pub memory: Option<Memory>,
    }
}

impl Interface {
    pub(super) fn of(program: &Program<'_>) -> Self {
        let signature = program.signature();
        let (parameter_count, output_count) = (signature.parameters.len(), signature.outputs.len());
        let parameters = signature.parameters.into_iter().map(|each| Leaf {
            name: each.name.into(),
            shape: each.shape.to_string(),
            sharding: each.sharding.map(|sharding| sharding.to_string()),
            is_donated: each.is_donated,
        });
        let outputs = signature.outputs.into_iter().map(|each| Leaf {
            shape: each.shape.to_string(),
            sharding: each.sharding.map(|sharding| sharding.to_string()),
            ..Leaf::default()
        });
        Self {
            parameter_count,
            parameters: parameters.take(MAX_LEAVES).collect(),
            output_count,
            outputs: outputs.take(MAX_LEAVES).collect(),
        }
    }
}

impl Memory {
    pub(super) fn of(memory: program::Memory) -> Self {
        Self {
            parameters: memory.argument,
            outputs: memory.output,
            aliased: memory.alias,
            constants: memory.constant,
            temporary: memory.temp,
        }
    }
}

impl Profile {
    pub(super) fn of(profile: &XSpace<'_>, programs: Result<&Programs<'_>, &ProgramError>) -> Self {
        let planes = profile.planes().iter().map(|plane| Plane {
            name: plane.name().into(),
            events: plane.lines().iter().map(|line| line.events().len()).sum(),
        });
        let modules = programs.into_iter().flat_map(Programs::iter).map(|program| {
            let computations = program.module().computations().iter();
            ProfiledModule {
                name: program.module().name().into(),
                instructions: computations.map(|each| each.instructions().len()).sum(),
                memory: program.memory().map(Memory::of),
            }
        });
        let error = programs.err().map(ToString::to_string);
        Self { planes: planes.collect(), modules: modules.collect(), error }
    }
}
