//! As much of `pjrt_c_api.h` as the example needs. A real runtime generates bindings instead.
//!
//! Every function takes one struct: its size, a null pointer, and then its own fields. All the
//! fields used here are pointers or sizes, so an array of words has the struct's layout.

use std::error::Error;
use std::ffi::OsStr;
use std::{mem, ptr, slice};

use libloading::Library;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A pointer or a size.
type Word = usize;

// Places in the table of functions, which only ever grows at its end.
const ERROR_DESTROY: usize = 0;
const ERROR_MESSAGE: usize = 1;
const PLUGIN_INITIALIZE: usize = 3;
const CLIENT_CREATE: usize = 10;
const CLIENT_COMPILE: usize = 20;
const EXECUTABLE_OPTIMIZED_PROGRAM: usize = 48;
const EXECUTABLE_SERIALIZE: usize = 49;
const LOADED_EXECUTABLE_GET_EXECUTABLE: usize = 51;

/// `PJRT_Api`. The two functions on errors return nothing, so their results are ignored.
#[repr(C)]
struct Api {
    header: [Word; 4],
    version: [i32; 2],
    functions: [unsafe extern "C" fn(*mut Word) -> Word; 52],
}

/// The argument of a function.
#[repr(C)]
struct Args<const N: usize> {
    size: usize,
    extensions: Word,
    fields: [Word; N],
}

impl<const N: usize> Args<N> {
    fn new(fields: [Word; N]) -> Self {
        Self { size: size_of::<Self>(), extensions: 0, fields }
    }

    fn address(&mut self) -> *mut Word {
        ptr::from_mut(self).cast()
    }
}

impl Api {
    /// Calls a function, and gives back its fields, among which are its results.
    ///
    /// # Safety
    ///
    /// The fields must be those that the header declares for the function.
    unsafe fn call<const N: usize>(&self, function: usize, fields: [Word; N]) -> Result<[Word; N]> {
        let mut args = Args::new(fields);
        // SAFETY: the caller's promise. An error's message lives until the error is destroyed.
        unsafe {
            let error = self.functions[function](args.address());
            if error == 0 {
                return Ok(args.fields);
            }
            let mut message = Args::new([error, 0, 0]);
            self.functions[ERROR_MESSAGE](message.address());
            let text = copy(message.fields[1], message.fields[2]);
            self.functions[ERROR_DESTROY](Args::new([error]).address());
            Err(String::from_utf8_lossy(&text).into())
        }
    }
}

/// A plugin's client. It lives until the process ends, and so do its executables.
pub struct Client {
    api: &'static Api,
    handle: Word,
}

/// A compiled program.
pub struct Executable {
    api: &'static Api,
    handle: Word,
}

impl Client {
    /// # Safety
    ///
    /// The file must be a PJRT plugin.
    pub unsafe fn load(path: &OsStr) -> Result<Self> {
        // SAFETY: the caller's promise. The library is never unloaded, so its table stays.
        unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            let api = library.get::<extern "C" fn() -> &'static Api>(b"GetPjrtApi")?();
            api.call(PLUGIN_INITIALIZE, [])?;
            let [.., handle, _, _] = api.call(CLIENT_CREATE, [0; 9])?;
            Ok(Self { api, handle })
        }
    }

    /// Compiles StableHLO text with a serialized `CompileOptionsProto`.
    pub fn compile(&self, mlir: &str, options: &[u8]) -> Result<Executable> {
        let mut program = Args::new([address(mlir.as_bytes()), mlir.len(), address(b"mlir"), 4]);
        let fields = [self.handle, program.address() as Word, address(options), options.len(), 0];
        // SAFETY: these are the fields of the two functions, and all outlive the calls.
        unsafe {
            let [.., loaded] = self.api.call(CLIENT_COMPILE, fields)?;
            let [_, handle] = self.api.call(LOADED_EXECUTABLE_GET_EXECUTABLE, [loaded, 0])?;
            Ok(Executable { api: self.api, handle })
        }
    }
}

impl Executable {
    /// An `ExecutableAndOptionsProto`.
    pub fn serialize(&self) -> Result<Vec<u8>> {
        // SAFETY: these are the function's fields. The bytes live until their owner is deleted.
        unsafe {
            let [_, data, len, owner, delete] =
                self.api.call(EXECUTABLE_SERIALIZE, [self.handle, 0, 0, 0, 0])?;
            let bytes = copy(data, len);
            mem::transmute::<*const (), extern "C" fn(Word)>(delete as *const ())(owner);
            Ok(bytes)
        }
    }

    /// An `HloModuleProtoWithConfig`.
    pub fn optimized_program(&self) -> Result<Vec<u8>> {
        let mut program = Args::new([0; 4]);
        // SAFETY: these are the function's fields. Given no buffer, it reports the size it needs.
        unsafe {
            self.api
                .call(EXECUTABLE_OPTIMIZED_PROGRAM, [self.handle, program.address() as Word])?;
            let mut bytes = vec![0u8; program.fields[1]];
            program.fields[0] = bytes.as_mut_ptr() as Word;
            self.api
                .call(EXECUTABLE_OPTIMIZED_PROGRAM, [self.handle, program.address() as Word])?;
            Ok(bytes)
        }
    }
}

fn address(bytes: &[u8]) -> Word {
    bytes.as_ptr() as Word
}

/// # Safety
///
/// `data` must be the address of `len` bytes.
unsafe fn copy(data: Word, len: usize) -> Vec<u8> {
    // SAFETY: the same contract.
    unsafe { slice::from_raw_parts(data as *const u8, len).to_vec() }
}
