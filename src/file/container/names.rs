//! The types that go with the names that XLA and its tools give to files.

use alloc::string::String;
use std::path::Path;

use crate::autotune::AutotuneResults;
use crate::compile::{CompileOptionsProto, DebugOptions};
use crate::gpu::GpuTargetConfigProto;
use crate::hlo::{
    HloModuleProto, HloProto, HloSnapshot, HloUnoptimizedSnapshot, MemoryUsageReportProto,
};
use crate::pjrt::PjRtTopologyDescriptionProto;
use crate::profile::XSpace;
use crate::reflect::MessageDescriptor;

const ENDINGS: &[(&str, &MessageDescriptor)] = &[
    (".hlo.pb", HloProto::DESCRIPTOR),
    (".hlo_unoptimized_snapshot.pb", HloUnoptimizedSnapshot::DESCRIPTOR),
    (".hlo_unoptimized_snapshot.txt", HloUnoptimizedSnapshot::DESCRIPTOR),
    (".hlo_proto.pb", HloProto::DESCRIPTOR),
    (".hlo_module.pb", HloModuleProto::DESCRIPTOR),
    (".hlo_snapshot.pb", HloSnapshot::DESCRIPTOR),
    (".xplane.pb", XSpace::DESCRIPTOR),
    ("gpu_target_config.pbtxt", GpuTargetConfigProto::DESCRIPTOR),
    ("autotune_results.pbtxt", AutotuneResults::DESCRIPTOR),
    ("-memory-usage-report.pb", MemoryUsageReportProto::DESCRIPTOR),
    (".debug_options", DebugOptions::DESCRIPTOR),
];

/// The type of the message in a file, if XLA chose the file's name. A final `.gz` is ignored.
///
/// ```
/// use xlawire::container::type_by_name;
///
/// let dumped = type_by_name("dump/module_0000.jit_f.before_optimizations.hlo.pb.gz");
/// assert_eq!(dumped, Some(xlawire::hlo::HloProto::DESCRIPTOR));
/// assert_eq!(type_by_name("model.pb"), None);
/// ```
pub fn type_by_name(path: impl AsRef<Path>) -> Option<&'static MessageDescriptor> {
    match unzipped_name(path.as_ref())?.as_str() {
        "compile_options.pb" | "compile_options.textproto" => Some(CompileOptionsProto::DESCRIPTOR),
        "topology.pb" | "topology.textproto" => Some(PjRtTopologyDescriptionProto::DESCRIPTOR),
        name if is_snapshot(name) => Some(HloSnapshot::DESCRIPTOR),
        name => ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|&(_, found)| found),
    }
}

/// The kind of container that JAX or XLA gives such a name.
#[cfg(feature = "document")]
pub(crate) fn container_by_name(path: &Path) -> Option<&'static str> {
    let name = unzipped_name(path)?;
    let kinds = [("-cache", "JAX cache entry"), (".riegeli", "split container")];
    kinds.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, kind)| kind)
}

/// The last part of a path, less any `.gz`.
pub(crate) fn unzipped_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    Some(name.strip_suffix(".gz").unwrap_or(&name).into())
}

/// Whether it ends in `.snapshot.<integer>.pb`.
fn is_snapshot(name: &str) -> bool {
    let number = name.strip_suffix(".pb").and_then(|stem| stem.rsplit_once(".snapshot."));
    number.is_some_and(|(_, number)| number.parse::<i64>().is_ok())
}
