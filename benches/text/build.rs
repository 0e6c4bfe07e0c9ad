//! Compiles the C++ contender against the generated classes that `peer-cpp` has built.

fn main() {
    println!("cargo::rerun-if-changed=src/convert.cc");
    #[cfg(feature = "cpp")]
    {
        let lib = std::env::var("DEP_PROTOBUF_LIB").expect("peer-cpp says where protobuf is");
        cc::Build::new()
            .compiler(format!("{lib}/../bin/c++"))
            .include(format!("{lib}/../include"))
            .cpp(true)
            .std("c++17")
            .define("NDEBUG", None)
            .define("PROTOBUF_USE_DLLS", None)
            .warnings(false)
            .file("src/convert.cc")
            .compile("convert");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{lib}");
    }
}
