//! Files of every jaxlib release: which one wrote a message, and what its numbers meant then.
//!
//! Fields and enum values that XLA dropped or renamed are declared like any other, and need nothing
//! from here. A few numbers came to mean something else. [`upgrade`] moves those to where they are
//! declared today, and [`downgrade`] moves them back.
//!
//! ```
//! use xlawire::compile::CompileOptionsProto;
//! use xlawire::compile::debug_options::CommandBufferCmdType;
//! use xlawire::release::{self, Releases};
//!
//! let file = std::fs::read("tests/data/releases/0.4.35/options.binpb")?;
//! let bytes = release::upgrade(CompileOptionsProto::DESCRIPTOR, &file);
//! let flags = CompileOptionsProto::parse(&bytes)?.build_options().debug_options().unwrap();
//! assert_eq!(Releases::of_flags(&flags).to_string(), "0.4.35");
//! let commands = flags.xla_gpu_enable_command_buffer();
//! assert!(commands.iter().any(|command| command == CommandBufferCmdType::CUSTOM_CALL));
//! assert_eq!(release::downgrade(CompileOptionsProto::DESCRIPTOR, &bytes), file);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "alloc")]
mod changes;
mod history;
mod range;
#[cfg(feature = "alloc")]
mod renumber;

#[cfg(feature = "alloc")]
pub use changes::NOT_UNDERSTOOD;
pub use range::Releases;
#[cfg(feature = "alloc")]
pub use renumber::{downgrade, upgrade};
