//! What a PJRT plugin does with the options that `PJRT_Client_Compile` hands it.
//!
//!     cargo run --example plugin_options tests/data/compile_options_overrides.binpb

use xlawire::compile::CompileOptionsProto;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("name a file of compile options")?)?;
    let options = CompileOptionsProto::parse(&bytes)?;
    options.validate_for(&["acme_tile_size", "optimization_level"])?;

    for (role, device) in options.assigned_devices()? {
        println!("replica {}, partition {}: device {device}", role.replica, role.computation);
    }
    for (index, shape) in options.argument_layouts().iter().enumerate() {
        println!("argument {index}: {shape}, {} bytes", shape.byte_size()?);
    }

    // XLA's keys and the plugin's own are read alike.
    let hides_latency = options.option("xla_gpu_enable_latency_hiding_scheduler")?.unwrap_or(false);
    let tile_size: i64 = options.option("acme_tile_size")?.unwrap_or(128);
    println!("latency-hiding scheduler: {hides_latency}");
    println!("tile size: {tile_size}");
    println!("optimization level: {:?}", options.optimization_level()?);
    Ok(())
}
