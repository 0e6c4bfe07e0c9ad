//! The kernels that a program launches, found through nested thunks.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use object::{BinaryFormat, Object, ObjectSymbol};

use super::{Compiled, Program};
use crate::cpu::{self, CompilationResultProto};
use crate::gpu::executable::{self as gpu, GpuExecutableProto};
use crate::tma::TmaMetadataProto;

/// A place where a program launches generated code. Calls to libraries, such as cuBLAS, are none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel<'a> {
    /// The function's name in its code.
    pub name: &'a str,
    /// The HLO instruction that it carries out, as a profile names it.
    pub instruction: &'a str,
    /// Its code, which other kernels may share. `None` if the file does not hold it.
    pub code: Option<Code<'a>>,
    /// The TMA descriptors of its arguments. Most kernels have none.
    pub tma: TmaMetadataProto<'a>,
}

/// The code of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code<'a> {
    /// A GPU's machine code.
    Cubin(&'a [u8]),
    /// A GPU's assembly text.
    Ptx(&'a str),
    /// The object file that defines a CPU kernel.
    Object(&'a [u8]),
}

impl<'a> Code<'a> {
    /// The code as a file would hold it.
    pub const fn as_bytes(self) -> &'a [u8] {
        match self {
            Self::Cubin(bytes) | Self::Object(bytes) => bytes,
            Self::Ptx(text) => text.as_bytes(),
        }
    }
}

impl<'a> Program<'a> {
    /// Its kernels in the order of their thunks, with those inside loops, branches and calls.
    ///
    /// There are none in a file that stores no thunks: a dump, or an early release's executable.
    pub fn kernels(&self) -> Vec<Kernel<'a>> {
        let mut kernels = Vec::new();
        match &self.compiled {
            Some(Compiled::Cpu(program)) => {
                add_cpu(program.thunk_sequence(), &objects_by_symbol(program), &mut kernels);
            }
            Some(Compiled::Gpu(program)) => {
                program.thunks().iter().for_each(|thunk| add_gpu(&thunk, program, &mut kernels));
            }
            None => {}
        }
        kernels
    }
}

const MAX_NAME_BYTES_PER_BYTE: usize = 16;

type Objects<'a> = BTreeMap<&'a str, &'a [u8]>;

/// The names of object files follow no rule, so only their symbols tell where a kernel is.
fn objects_by_symbol<'a>(program: &CompilationResultProto<'a>) -> Objects<'a> {
    let mut objects = Objects::new();
    for bytes in program.object_code() {
        let Ok(file) = object::File::parse(bytes) else { continue };
        let prefix = if file.format() == BinaryFormat::MachO { "_" } else { "" };
        let defined = file.symbols().filter(|symbol| symbol.is_global() && symbol.is_definition());
        // Names may overlap, and a damaged file could make them add up to the square of its size.
        let mut left = bytes.len().saturating_mul(MAX_NAME_BYTES_PER_BYTE);
        let names = defined.map_while(|symbol| {
            let name = symbol.name().ok()?;
            left = left.checked_sub(name.len())?;
            Some(name.strip_prefix(prefix).unwrap_or(name))
        });
        objects.extend(names.map(|name| (name, bytes)));
    }
    objects
}

fn add_cpu<'a>(
    sequence: Option<cpu::ThunkSequenceProto<'a>>,
    objects: &Objects<'a>,
    kernels: &mut Vec<Kernel<'a>>,
) {
    use cpu::thunk_proto::Impl;

    for thunk in sequence.unwrap_or_default().thunks() {
        let mut add_all = |sequence| add_cpu(sequence, objects, kernels);
        match thunk.r#impl() {
            Some(Impl::CallThunk(call)) => add_all(call.called_sequence()),
            Some(Impl::ConditionalThunk(choice)) => {
                choice.branch_sequences().iter().map(Some).for_each(add_all);
            }
            Some(Impl::WhileThunk(repeat)) => {
                add_all(repeat.cond_sequence());
                add_all(repeat.body_sequence());
            }
            Some(Impl::KernelThunk(kernel)) => kernels.push(Kernel {
                name: kernel.kernel_name(),
                instruction: thunk.info().unwrap_or_default().op_name(),
                code: objects.get(kernel.kernel_name()).copied().map(Code::Object),
                tma: TmaMetadataProto::default(),
            }),
            _ => {}
        }
    }
}

fn add_gpu<'a>(
    thunk: &gpu::ThunkProto<'a>,
    program: &GpuExecutableProto<'a>,
    kernels: &mut Vec<Kernel<'a>>,
) {
    kernels.extend(gpu_kernel(thunk, program));
    for sequence in nested_thunks(thunk) {
        sequence.iter().for_each(|nested| add_gpu(&nested, program, kernels));
    }
}

type Thunks<'a> = crate::Repeated<'a, gpu::ThunkProto<'static>>;

// This and the next are not inlined, to keep their views out of the recursion.
#[inline(never)]
fn nested_thunks<'a>(thunk: &gpu::ThunkProto<'a>) -> Vec<Thunks<'a>> {
    use gpu::thunk_proto::Impl;

    let sequences = match thunk.r#impl() {
        Some(Impl::SequentialThunk(all)) => return [all.thunks()].into(),
        Some(Impl::CollectiveGroupThunk(group)) => return [group.thunks()].into(),
        Some(Impl::ConditionalThunk(choice)) => {
            return choice.branch_thunks().iter().map(|branch| branch.thunks()).collect();
        }
        Some(Impl::WhileThunk(repeat)) => {
            [repeat.condition_thunk_sequence(), repeat.body_thunk_sequence()]
        }
        Some(Impl::AsyncStartThunk(start)) => [start.thunks(), None],
        Some(Impl::DynamicSliceFusionThunk(fusion)) => [fusion.embedded_thunks(), None],
        Some(Impl::DynamicSliceThunk(fusion)) => [fusion.embedded_thunk(), None],
        _ => return Vec::new(),
    };
    sequences.iter().flatten().map(|sequence| sequence.thunks()).collect()
}

#[inline(never)]
fn gpu_kernel<'a>(
    thunk: &gpu::ThunkProto<'a>,
    program: &GpuExecutableProto<'a>,
) -> Option<Kernel<'a>> {
    use gpu::thunk_proto::Impl;

    let shared = match (program.binary(), program.asm_text()) {
        ([], "") => None,
        ([], text) => Some(Code::Ptx(text)),
        (binary, _) => Some(Code::Cubin(binary)),
    };
    let own_or_shared = |cubin: Option<&'a [u8]>| cubin.map(Code::Cubin).or(shared);
    let (name, code, tma) = match thunk.r#impl()? {
        Impl::KernelThunk(launch) => (launch.kernel_name(), shared, launch.tma_metadata()),
        Impl::CustomKernelThunk(launch) => {
            let kernel = launch.custom_kernel().unwrap_or_default();
            let spec = kernel.kernel_spec().unwrap_or_default();
            let code = spec.cubin().map(|cubin| Code::Cubin(cubin.data()));
            let code = code.or(spec.ptx().map(|ptx| Code::Ptx(ptx.data())));
            let tma = launch.tma_metadata().or_else(|| kernel.spec()?.tma_metadata());
            (spec.kernel_name(), code, tma)
        }
        Impl::CollectiveKernelThunk(launch) => {
            (launch.kernel_name(), own_or_shared(launch.cubin()), None)
        }
        // Up to 0.10.2 an all-reduce could bring a kernel of its own.
        Impl::AllReduceThunk(launch) if !launch.kernel_name().is_empty() => {
            (launch.kernel_name(), own_or_shared(launch.cubin()), None)
        }
        _ => return None,
    };
    let instruction = thunk.thunk_info().unwrap_or_default().profile_annotation();
    Some(Kernel { name, instruction, code, tma: tma.unwrap_or_default() })
}
