//! Compiles `every_type.proto` to a descriptor set and, with the `cpp` feature, every schema to C++
//! classes.

fn main() {
    println!("cargo::rerun-if-changed=cpp");
    let mut schema = protox::Compiler::new(["cpp"]).unwrap();
    let descriptors = schema.open_file("every_type.proto").unwrap().encode_file_descriptor_set();
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/every_type.binpb", descriptors).unwrap();
    #[cfg(feature = "cpp")]
    cpp::build();
}

#[cfg(feature = "cpp")]
mod cpp {
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    pub fn build() {
        println!("cargo::rerun-if-changed=../schemas");
        println!("cargo::rerun-if-env-changed=PROTOBUF_PREFIX");
        let prefix = PathBuf::from(env::var_os("PROTOBUF_PREFIX").expect("set PROTOBUF_PREFIX"));
        let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());

        let mut protoc = Command::new(prefix.join("bin/protoc"));
        protoc.args(["-I../schemas", "-Icpp", "--cpp_out"]).arg(&out);
        protoc.args(files(Path::new("../schemas"), "proto")).arg("cpp/every_type.proto");
        assert!(protoc.status().unwrap().success(), "protoc failed");

        // cargo-fuzz asks for the sanitizer here, but the library was built without it.
        // SAFETY: the script has one thread.
        unsafe { env::remove_var("CXXFLAGS") };
        cc::Build::new()
            .cpp(true)
            .compiler(prefix.join("bin/c++"))
            .std("c++17")
            .opt_level(0)
            .debug(false)
            .warnings(false)
            .define("NDEBUG", None)
            .includes([&out, &prefix.join("include")])
            .files(files(&out, "cc"))
            .file("cpp/oracle.cc")
            // Classes are looked up by name, so the linker sees no use of them.
            .link_lib_modifier("+whole-archive")
            .compile("oracle");

        let libraries = prefix.join("lib");
        println!("cargo::rustc-link-search={}", libraries.display());
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", libraries.display());
        println!("cargo::rustc-link-lib=protobuf");
        for library in files(&libraries, "so") {
            let name = library.file_stem().unwrap().to_str().unwrap();
            if let Some(name) = name.strip_prefix("libabsl_") {
                println!("cargo::rustc-link-lib=absl_{name}");
            }
        }
    }

    /// The files below a folder that have this extension.
    fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let below =
            |path: PathBuf| if path.is_dir() { files(&path, extension) } else { vec![path] };
        paths
            .flat_map(below)
            .filter(|path| path.extension().is_some_and(|own| own == extension))
            .collect()
    }
}
