//! A runtime that compiles a program with a real PJRT plugin, and reads what the plugin gives back.
//!
//!     pip install --no-deps --target target/pjrt xla-cpu-pjrt==0.0.1
//!     cargo run --example runtime target/pjrt/xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so

mod pjrt;

use xlawire::compile::{CompileOptionsProto, ExecutableAndOptionsProto};
use xlawire::hlo::HloModuleProtoWithConfig;

const DOUBLE: &str = "
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %sum = stablehlo.add %x, %x : tensor<4xf32>
  return %sum : tensor<4xf32>
}";
const FAST_MATH: &str = "xla_cpu_enable_fast_math";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a PJRT plugin")?;
    // SAFETY: the user vouches that the file is a PJRT plugin.
    let client = unsafe { pjrt::Client::load(&path)? };

    let options = CompileOptionsProto::single_device().edit(|options| {
        options.option(FAST_MATH, false);
    })?;
    let compiled = client.compile(DOUBLE, &options.into_vec())?;

    let bytes = compiled.serialize()?;
    let executable = ExecutableAndOptionsProto::parse(&bytes)?;
    let options = executable.compile_options().unwrap_or_default();
    println!("payload: {} bytes", executable.serialized_executable().len());
    println!("{FAST_MATH}: {:?}", options.option::<bool>(FAST_MATH)?);

    let bytes = compiled.optimized_program()?;
    let module = HloModuleProtoWithConfig::parse(&bytes)?.hlo_module().unwrap_or_default();
    let entry = module.entry_computation().ok_or("the module has no entry computation")?;
    println!("{}", entry.program_shape().unwrap_or_default());
    for instruction in entry.instructions() {
        println!("  {} {:?}", instruction.shape().unwrap_or_default(), instruction.opcode());
    }
    Ok(())
}
