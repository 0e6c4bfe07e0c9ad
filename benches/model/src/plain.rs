//! The input of the *build* workload: a message's values, in no library's own types.
//!
//! The structs are generated from the schemas and laid out as in C, so that every contender starts
//! from the very same memory. They are leaked, which lets a contender borrow from them freely.

use std::any::Any;
use std::{slice, str};

use prost_reflect::{DynamicMessage, ReflectMessage, Value};

include!(concat!(env!("OUT_DIR"), "/plain.rs"));

/// The plain values of a whole message.
#[derive(Clone, Copy)]
pub struct Values(&'static dyn Any);

impl Values {
    /// The values in `message`, if its type is one that is built.
    pub fn of(message: &DynamicMessage) -> Option<Self> {
        extract_root(message).map(Self)
    }

    /// The values as the struct for their type. Panics on another struct.
    pub fn get<T: Any>(self) -> &'static T {
        self.0.downcast_ref().expect("the values of this type")
    }

    /// The address of that struct, for C++.
    pub fn as_ptr(self) -> *const () {
        std::ptr::from_ref(self.0).cast()
    }
}

/// A `&'static [T]`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct List<T> {
    data: *const T,
    len: usize,
}

impl<T> List<T> {
    fn new(items: Vec<T>) -> Self {
        let items = items.leak();
        Self { data: items.as_ptr(), len: items.len() }
    }

    /// The elements.
    #[inline]
    pub fn get(&self) -> &'static [T] {
        // SAFETY: `new` took both parts from a leaked slice, which nothing writes to.
        unsafe { slice::from_raw_parts(self.data, self.len) }
    }
}

/// A `&'static str`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(List<u8>);

impl Text {
    /// The string.
    #[inline]
    pub fn get(&self) -> &'static str {
        // SAFETY: `extract` copied the bytes from a `str`.
        unsafe { str::from_utf8_unchecked(self.0.get()) }
    }
}

/// An `Option<T>`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Optional<T> {
    value: T,
    present: bool,
}

impl<T> Optional<T> {
    /// As `Option::map`.
    #[inline]
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Option<U> {
        self.present.then(|| convert(self.value))
    }
}

/// One entry of a map. A map is a list of these in ascending order of key.
#[repr(C)]
pub struct Entry<K, V> {
    pub key: K,
    pub value: V,
}

trait Extract {
    fn extract(value: &Value) -> Self;
}

macro_rules! extract {
    ($($type:ty: $value:ident => $plain:expr;)*) => {$(
        impl Extract for $type {
            fn extract($value: &Value) -> Self {
                $plain.expect(stringify!($type))
            }
        }
    )*};
}

extract! {
    i32: value => value.as_i32().or(value.as_enum_number());
    i64: value => value.as_i64();
    u32: value => value.as_u32();
    u64: value => value.as_u64();
    f32: value => value.as_f32();
    f64: value => value.as_f64();
    bool: value => value.as_bool();
    Text: value => value.as_str().map(|text| Text(List::new(text.into())));
    List<u8>: value => value.as_bytes().map(|bytes| List::new(bytes.to_vec()));
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn implicit<T: Extract>(message: &DynamicMessage, number: u32) -> T {
    T::extract(&message.get_field_by_number(number).expect("a field"))
}

fn explicit<T: Extract>(message: &DynamicMessage, number: u32) -> Optional<T> {
    Optional { value: implicit(message, number), present: message.has_field_by_number(number) }
}

fn child<T: Extract>(message: &DynamicMessage, number: u32) -> Option<&'static T> {
    message.has_field_by_number(number).then(|| leak(implicit(message, number)))
}

fn repeated<T: Extract>(message: &DynamicMessage, number: u32) -> List<T> {
    let field = message.get_field_by_number(number).expect("a field");
    List::new(field.as_list().expect("a list").iter().map(T::extract).collect())
}

fn map<K: Extract, V: Extract>(message: &DynamicMessage, number: u32) -> List<Entry<K, V>> {
    let field = message.get_field_by_number(number).expect("a field");
    let mut entries: Vec<_> = field.as_map().expect("a map").iter().collect();
    entries.sort_by_key(|&(key, _)| key);
    let entries = entries.into_iter().map(|(key, value)| Entry {
        key: K::extract(&key.clone().into()),
        value: V::extract(value),
    });
    List::new(entries.collect())
}
