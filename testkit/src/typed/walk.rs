//! Turns what typed accessors return into [`Event`]s, without allocating.

use xlawire::kind::{Kind, MapKey, Number};
use xlawire::{Map, Repeated, UnknownFields};

use crate::Event;

/// Which accessors a walk uses, where several lead to the same value. All must find the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Each field's own accessor, and `for` loops.
    Plain,
    /// `fold`, and `decode_into` for numbers.
    Bulk,
    /// `get`, the enums of oneofs, and the earlier names of fields.
    Lookup,
}

impl Route {
    /// Every route.
    pub const ALL: [Self; 3] = [Self::Plain, Self::Bulk, Self::Lookup];
}

/// How many elements of a field are read by `get`, which takes linear time.
const LOOKUPS: usize = 20;

/// A walk in progress.
pub(super) struct Walk<'w, 'a> {
    pub route: Route,
    pub visitor: &'w mut dyn FnMut(Event<'a>),
}

/// Anything that an accessor returns.
pub(super) trait Visit<'a> {
    fn visit(&self, walk: &mut Walk<'_, 'a>);
}

impl<'a> Walk<'_, 'a> {
    pub fn emit(&mut self, event: Event<'a>) {
        (self.visitor)(event);
    }

    pub fn is_lookup(&self) -> bool {
        self.route == Route::Lookup
    }

    pub fn field(&mut self, number: u32, value: impl Visit<'a>) {
        self.emit(Event::Field(number));
        value.visit(self);
    }

    pub fn optional(&mut self, number: u32, value: Option<impl Visit<'a>>) {
        if let Some(value) = value {
            self.field(number, value);
        }
    }

    pub fn numbers<K: Number<Value<'a>: Visit<'a>>>(&mut self, number: u32, list: Repeated<'a, K>) {
        let (Route::Bulk, Some(first)) = (self.route, list.get(0)) else {
            return self.field(number, list);
        };
        self.emit(Event::Field(number));
        self.len(list.len(), list.is_empty());
        let mut block: [_; 300] = std::array::from_fn(|_| first.clone());
        let count = list.decode_into(&mut block);
        assert_eq!(count, list.len().min(block.len()));
        block[..count].iter().for_each(|value| value.visit(self));
        list.iter().skip(count).for_each(|value| value.visit(self));
    }

    pub fn end(&mut self, unknown_fields: UnknownFields<'a>) {
        for field in unknown_fields {
            self.emit(Event::Unknown(field.number(), field.as_bytes().into()));
        }
        self.emit(Event::End);
    }

    fn len(&mut self, len: usize, is_empty: bool) {
        assert_eq!(is_empty, len == 0);
        self.emit(Event::Len(len));
    }

    fn items<T: Visit<'a>>(&mut self, items: impl Iterator<Item = T>) {
        if self.route == Route::Plain {
            for item in items {
                item.visit(self);
            }
        } else {
            items.for_each(|item| item.visit(self));
        }
    }
}

impl<'a, K: Kind<Value<'a>: Visit<'a>>> Visit<'a> for Repeated<'a, K> {
    fn visit(&self, walk: &mut Walk<'_, 'a>) {
        let (len, mut rest) = (self.len(), self.iter());
        walk.len(len, self.is_empty());
        if walk.is_lookup() {
            assert!(self.get(len).is_none());
            (0..len.min(LOOKUPS)).for_each(|index| self.get(index).unwrap().visit(walk));
            rest.nth(LOOKUPS - 1);
        }
        walk.items(rest);
    }
}

impl<'a, K: MapKey<Value<'a>: Visit<'a>>, V: Kind<Value<'a>: Visit<'a>>> Visit<'a>
    for Map<'a, K, V>
{
    fn visit(&self, walk: &mut Walk<'_, 'a>) {
        let mut rest = self.iter();
        walk.len(self.len(), self.is_empty());
        if walk.is_lookup() {
            for (key, _) in rest.by_ref().take(LOOKUPS) {
                key.visit(walk);
                self.get(key).unwrap().visit(walk);
            }
        }
        walk.items(rest);
    }
}

impl<'a, K: Visit<'a>, V: Visit<'a>> Visit<'a> for (K, V) {
    fn visit(&self, walk: &mut Walk<'_, 'a>) {
        self.0.visit(walk);
        self.1.visit(walk);
    }
}

macro_rules! visit_scalars {
    ($($type:ty => $event:expr,)*) => {$(
        impl<'a> Visit<'a> for $type {
            fn visit(&self, walk: &mut Walk<'_, 'a>) {
                walk.emit($event(*self));
            }
        }
    )*};
}

visit_scalars! {
    bool => Event::Bool,
    i32 => Event::I32,
    i64 => Event::I64,
    u32 => Event::U32,
    u64 => Event::U64,
    f32 => |value: f32| Event::F32(value.to_bits()),
    f64 => |value: f64| Event::F64(value.to_bits()),
    &'a str => Event::Str,
    &'a [u8] => Event::Bytes,
}
