//! Compile options with xlawire's verdict on each, which must be XLA's.

use xlawire::compile::CompileOptionsProto;
use xlawire::compile::option_override_proto::Value;
use xlawire::text::Parser;

use crate::{Result, case};

/// A flag of each type, none of which changes how the CPU compiles.
const KEYS: [&str; 13] = [
    "xla_gpu_enable_triton_gemm",
    "xla_gpu_autotune_level",
    "xla_gpu_all_reduce_combine_threshold_bytes",
    "xla_gpu_auto_spmd_partitioning_memory_budget_ratio",
    "xla_gpu_shape_checks",
    "xla_gpu_cuda_data_dir",
    "xla_gpu_ptx_file",
    "xla_gpu_disable_async_collectives",
    "xla_backend_extra_options",
    "xla_gpu_experimental_thunk_buffer_debug_filter",
    "--xla_gpu_enable_triton_gemm",
    "xla_gpu_enable_triton_gem",
    "",
];

const TEXTS: [&str; 17] = [
    "",
    "True",
    "False",
    "true",
    "1",
    "-3",
    "+2",
    " 2 ",
    "1.5",
    "1e3",
    "0x10",
    "4294967296",
    "9223372036854775808",
    "RUNTIME",
    "runtime",
    "ALLREDUCE,ALLGATHER",
    "ALLREDUCE,1,",
];

/// Where xlawire is stricter on purpose: XLA cuts an enum's number to 32 bits, and reads a float in
/// hexadecimal.
const STRICTER: [(&str, Value<'_>); 3] = [
    ("xla_gpu_shape_checks", Value::IntField(1 << 31)),
    ("xla_gpu_disable_async_collectives", Value::IntField(1 << 31)),
    ("xla_gpu_auto_spmd_partitioning_memory_budget_ratio", Value::StringField("0x10")),
];

/// Every key with every kind of value.
pub fn overrides() -> Result {
    let integers = [0, -1, 99, i64::from(i32::MAX), 1 << 31].map(Value::IntField);
    let doubles = [0.0, -1.5, 1e39, f64::INFINITY, f64::NAN].map(Value::DoubleField);
    let texts = TEXTS.map(Value::StringField);
    for key in KEYS {
        for value in [&[Value::BoolField(true)], &integers[..], &doubles, &texts].concat() {
            if STRICTER.contains(&(key, value.clone())) {
                continue;
            }
            let name = format!("{key} = {value:?}");
            let options = CompileOptionsProto::single_device().edit(|options| {
                options.option(key, value);
            })?;
            judge(&name, &options.into_vec())?;
        }
    }
    Ok(())
}

/// The starting point, and one mistake at a time merged into it.
pub fn traps() -> Result {
    let start = CompileOptionsProto::single_device().canonical()?.into_vec();
    judge("the starting point", &start)?;
    let one_device = "device_assignment { replica_count: 1 computation_count: 1 \
                      computation_devices { replica_device_ids: 0 } }";
    for text in [String::new(), format!("executable_build_options {{ {one_device} }}")] {
        judge(
            &format!("only [{text}]"),
            &Parser::new(CompileOptionsProto::DESCRIPTOR).parse(&text)?,
        )?;
    }
    for text in [
        "executable_build_options { device_ordinal: -2 }",
        "executable_build_options { num_replicas: -1 }",
        "executable_build_options { num_partitions: -1 }",
        "executable_build_options { debug_options {} }",
        "executable_build_options { device_assignment { replica_count: 1 computation_count: 1 } }",
        &format!("executable_build_options {{ num_replicas: 2 num_partitions: -1 {one_device} }}"),
        &format!("executable_build_options {{ {one_device} }} compile_portable_executable: true"),
        "compile_portable_executable: true",
        "argument_layouts { element_type: TOKEN layout {} }",
        "env_option_overrides { key: 'xla_gpu_enable_triton_gemm' value {} }",
    ] {
        let change = Parser::new(CompileOptionsProto::DESCRIPTOR).parse(text)?;
        judge(text, &[&start[..], &change].concat())?;
    }
    Ok(())
}

fn judge(name: &str, options: &[u8]) -> Result {
    match CompileOptionsProto::parse(options)?.validate_for(&[]) {
        Ok(()) => case(name, options, "ok"),
        Err(error) => case(name, options, error),
    }
    Ok(())
}
