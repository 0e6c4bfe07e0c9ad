//! Moves an executable to other devices.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Compiled, MoveError, Programs};
use crate::container::{self, Layer};
use crate::data::{AssignmentError, DeviceAssignmentProto};
use crate::hlo::{HloModuleProtoWithConfig, HloModuleProtoWithConfigEditor};
use crate::reflect::MessageDescriptor;
use crate::{Encoded, Message, release};

impl Programs<'_> {
    /// The same file, with its executable bound to other devices.
    ///
    /// The assignment is replaced in the compile options, in the module and in the module's
    /// configuration. The device ordinal is reset, so that XLA derives it from the new devices.
    ///
    /// ```
    /// use xlawire::{data::DeviceAssignmentProto, program::Programs};
    ///
    /// let file = std::fs::read("tests/data/ifrt_executable_mlp.bin")?;
    /// let third = DeviceAssignmentProto::from_fn(1, 1, |_| 3)?;
    /// let moved = Programs::open(&file)?.move_to(&third.view())?;
    ///
    /// let programs = Programs::open(&moved)?;
    /// let program = programs.iter().next().unwrap();
    /// assert_eq!(program.options().unwrap().assigned_devices()?.next().unwrap().1, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If this is no executable that is bound to devices, or the assignment does not give each of
    /// its replicas and partitions a device of its own.
    pub fn move_to(&self, devices: &DeviceAssignmentProto<'_>) -> Result<Vec<u8>, MoveError> {
        let envelope = self.envelope.as_ref().ok_or(MoveError::NotAnExecutable)?;
        let compiled = self.iter().find_map(|program| program.compiled);
        let compiled = compiled.ok_or(MoveError::NotAnExecutable)?;
        let executable = envelope.message.view();
        if !envelope.fits {
            return Err(MoveError::TooLarge);
        }
        if self.file.layers.iter().any(|layer| matches!(layer, Layer::Pickle(_))) {
            return Err(MoveError::Pickle);
        }
        if executable.compile_options().unwrap_or_default().compile_portable_executable() {
            return Err(MoveError::Portable);
        }
        let module = compiled.module_with_config();
        require_fit(&module, devices)?;

        let payload = match &compiled {
            Compiled::Cpu(cpu) => pack(
                &envelope.payload_layers,
                cpu.edit(|cpu| assign(&mut cpu.hlo_module_mut(), &module, devices))?,
            ),
            Compiled::Gpu(gpu) => pack(
                &envelope.payload_layers,
                gpu.edit(|gpu| assign(&mut gpu.hlo_module_with_config_mut(), &module, devices))?,
            ),
        }?;
        let moved = executable.edit(|executable| {
            let mut options = executable.serialized_executable(&payload[..]).compile_options_mut();
            options.assign_devices(devices).executable_build_options_mut().device_ordinal(-1);
        })?;
        pack(&self.file.layers, moved)
    }
}

fn require_fit(
    module: &HloModuleProtoWithConfig<'_>,
    devices: &DeviceAssignmentProto<'_>,
) -> Result<(), MoveError> {
    devices.validate()?;
    let config = module.config().unwrap_or_default();
    let program = (config.replica_count(), config.num_partitions());
    let assignment = (devices.replica_count().into(), devices.computation_count().into());
    if program != assignment {
        return Err(MoveError::Counts { program, assignment });
    }
    let mut ids = Vec::from_iter(devices.devices().map(|(_, id)| id));
    ids.sort_unstable();
    match (ids.first(), ids.array_windows().find(|[one, next]| one == next)) {
        (Some(&id @ ..0), _) => Err(MoveError::NegativeDevice(id)),
        (_, Some(&[device, _])) => Err(AssignmentError::Ambiguous { device }.into()),
        _ => Ok(()),
    }
}

/// Replaces each assignment that `before` has.
fn assign(
    module: &mut HloModuleProtoWithConfigEditor<'_>,
    before: &HloModuleProtoWithConfig<'_>,
    devices: &DeviceAssignmentProto<'_>,
) {
    if before.hlo_module().unwrap_or_default().device_assignment().is_some() {
        module.hlo_module_mut().device_assignment(devices);
    }
    if before.config().unwrap_or_default().static_device_assignment().is_some() {
        module.config_mut().static_device_assignment(devices);
    }
}

/// Writes a message as its release would, within its layers.
fn pack<M: Message>(layers: &[Layer<'_>], message: Encoded<'_, M>) -> Result<Vec<u8>, MoveError> {
    let mut bytes = message.into_vec();
    if let Cow::Owned(older) = release::downgrade(MessageDescriptor::of::<M>(), &bytes) {
        bytes = older;
    }
    Ok(container::wrap(layers, bytes)?)
}
