//! The messages that hold a program, and how each is recognized.

use alloc::vec::Vec;

use super::buffer::{Buffer, Held, Unpacked};
use super::{Program, ProgramError};
use crate::compile::ExecutableAndOptionsProto;
use crate::container::{Layer, Options, Signature};
use crate::cpu::CompilationResultProto;
use crate::cpu::compilation_result_proto::ObjFileKind;
use crate::gpu::GpuExecutableProto;
use crate::gpu::executable::gpu_executable_proto::ConstantInfoProto;
use crate::hlo::{HloModuleProto, HloProto, HloSnapshot};
use crate::profile::XSpace;
use crate::{MAX_LEN, Message};

/// The fields that take an executable past 2 GiB: its payload, and the constants in that.
const PAYLOAD: u32 = 1;
const CONSTANTS: u32 = 12;

/// A message that holds one program.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "only a profile has more than one")]
pub(super) enum Stored<'a> {
    Module(Held<'a, HloModuleProto<'static>>),
    Hlo(Held<'a, HloProto<'static>>),
    Snapshot(Held<'a, HloSnapshot<'static>>),
    Cpu(Held<'a, CompilationResultProto<'static>>),
    /// With the constants that did not fit in the message.
    Gpu(Held<'a, GpuExecutableProto<'static>>, Vec<Held<'a, ConstantInfoProto<'static>>>),
}

impl<'a> Stored<'a> {
    pub(super) fn program(&self) -> Program<'_> {
        match self {
            Self::Module(module) => module.view().into(),
            Self::Hlo(hlo) => hlo.view().into(),
            Self::Snapshot(snapshot) => snapshot.view().hlo().unwrap_or_default().into(),
            Self::Cpu(cpu) => cpu.view().into(),
            Self::Gpu(gpu, _) => gpu.view().into(),
        }
    }

    /// Whether its first instruction has a word for an opcode, as no other message has by chance.
    pub(super) fn is_plausible(&self) -> bool {
        let first = self.program().module.computations().get(0).unwrap_or_default();
        let opcode = first.instructions().get(0).unwrap_or_default().opcode();
        !opcode.is_empty() && opcode.bytes().all(|byte| byte.is_ascii_graphic())
    }

    pub(super) fn gpu(file: &Unpacked<'a>) -> Result<Self, ProgramError> {
        let (program, constants) = parse_records(file, CONSTANTS)?;
        let constants = constants.iter().map(Buffer::parse).collect::<Result<_, _>>()?;
        Ok(Self::Gpu(program, constants))
    }

    /// A payload that does not name its type. Early GPU programs have the same first four fields
    /// as CPU programs, but the third is assembly text rather than a function's name.
    pub(super) fn unnamed_payload(bytes: &Buffer<'a>) -> Option<Self> {
        let is_cpu = |cpu: &Held<'_, CompilationResultProto<'static>>| {
            let (kind, name) = (cpu.view().obj_files_kind(), cpu.view().entry_function_name());
            kind != ObjFileKind::UNKNOWN || !name.is_empty() && !name.contains('\n')
        };
        let stored = match bytes.parse().ok().filter(is_cpu) {
            Some(cpu) => Self::Cpu(cpu),
            None => Self::Gpu(bytes.parse().ok()?, Vec::new()),
        };
        let has_config = stored.program().compiled?.module_with_config().config().is_some();
        (has_config && stored.is_plausible()).then_some(stored)
    }

    /// The modules that a profile carries as metadata.
    pub(super) fn profile(bytes: &Buffer<'a>) -> Result<Vec<Self>, ProgramError> {
        let profile = bytes.parse::<XSpace<'static>>()?;
        let mut modules = Vec::new();
        for plane in profile.view().planes() {
            let mut names = plane.stat_metadata().iter();
            let Some((id, _)) = names.find(|(_, stat)| stat.name() == "Hlo Proto") else {
                continue;
            };
            let stats = plane.event_metadata().iter().flat_map(|(_, event)| event.stats());
            let values = stats.filter(|stat| stat.metadata_id() == id);
            for hlo in values.filter_map(|stat| stat.bytes_value()) {
                modules.push(Self::Hlo(profile.bytes.part(hlo).parse()?));
            }
        }
        Ok(modules)
    }
}

/// What is around an executable's program.
#[derive(Debug)]
pub(super) struct Envelope<'a> {
    pub message: Held<'a, ExecutableAndOptionsProto<'static>>,
    pub payload_layers: Vec<Layer<'a>>,
    /// Whether the executable and its payload each fit in one message.
    pub fits: bool,
}

impl<'a> Envelope<'a> {
    pub(super) fn open(
        file: &Unpacked<'a>,
        options: Options,
    ) -> Result<(Self, Stored<'a>), ProgramError> {
        let (message, mut apart) =
            parse_records::<ExecutableAndOptionsProto<'static>>(file, PAYLOAD)?;
        let within = || message.bytes.part(message.view().serialized_executable());
        let payload = apart.pop().unwrap_or_else(within);
        let fits = file.message.len() <= MAX_LEN;
        if Signature::of(&payload) != Some(Signature::Split) {
            let stored = Stored::unnamed_payload(&payload).ok_or(ProgramError::UnknownPayload)?;
            return Ok((Self { message, payload_layers: Vec::new(), fits }, stored));
        }
        let payload = payload.unpack(options.with_message_type(GpuExecutableProto::DESCRIPTOR))?;
        let stored = Stored::gpu(&payload)?;
        let fits = fits && payload.message.len() <= MAX_LEN;
        Ok((Self { message, payload_layers: payload.layers, fits }, stored))
    }
}

/// Parses a message. If its records add up to more than one message can hold, the values of the
/// field `number` are left out of it and given apart.
fn parse_records<'a, M: Message>(
    file: &Unpacked<'a>,
    number: u32,
) -> Result<(Held<'a, M>, Vec<Buffer<'a>>), ProgramError> {
    match file.layers.last() {
        Some(Layer::Split(split)) if file.message.len() > MAX_LEN => {
            let (rest, values) = split.without_field(&file.message, number)?;
            let values = values.into_iter().map(|value| file.message.part(value));
            Ok((Buffer::Shared(rest.into()).parse()?, values.collect()))
        }
        _ => Ok((file.message.parse()?, Vec::new())),
    }
}
