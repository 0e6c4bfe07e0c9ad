//! Files of every release, held to that release's own descriptors.

mod declarations;
mod files;
mod numbers;
mod schema;
