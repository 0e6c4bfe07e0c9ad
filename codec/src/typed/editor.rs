//! The editors of declared messages, and of their repeated fields and maps.

use core::marker::PhantomData;

use super::declare::Entry;
use super::input::Input;
use super::kind::{Kind, MapKey};
use super::message::{Message, RawEditor, View};
use crate::types::Label;
use crate::validated::{Field, Of, field, field_of};
use crate::write::Editor;

/// A repeated field of the open message.
#[derive(Debug)]
struct Target<'w> {
    editor: Editor<'w>,
    field: &'static Field,
}

/// The editor of the open message, which must be an `M`.
#[inline(always)]
pub(super) fn typed<M: Message>(editor: Editor<'_>) -> M::Editor<'_> {
    let message = PhantomData;
    M::editor(RawEditor { editor, message })
}

impl<M: Message> RawEditor<'_, M> {
    /// Replaces a singular field.
    #[inline(always)]
    pub fn set<const NUMBER: u32, K: Kind>(&mut self, value: impl Input<K>) {
        let field = field_of::<M, NUMBER, K, true>();
        value.with(|value| self.editor.set(field, value));
    }

    /// Replaces a repeated field.
    #[inline(always)]
    pub fn set_repeated<const NUMBER: u32, K: Kind>(
        &mut self,
        values: impl IntoIterator<Item: Input<K>>,
    ) {
        let field = field_of::<M, NUMBER, K, false>();
        self.editor.empty(field);
        Input::append_all(values.into_iter(), &mut self.editor, field);
    }

    /// Replaces a map.
    #[inline(always)]
    pub fn set_map<const NUMBER: u32, K: MapKey, V: Kind>(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Input<K>, impl Input<V>)>,
    ) {
        let mut map = self.map::<NUMBER, K, V>();
        map.target.editor.empty(map.target.field);
        map.extend(pairs);
    }

    /// Removes a field.
    pub fn clear<const NUMBER: u32>(&mut self) {
        self.editor.clear(const { &{ *field::<M>(NUMBER) } });
    }

    /// Opens a singular message.
    #[inline(always)]
    pub fn open<const NUMBER: u32, K: Message>(&mut self) -> K::Editor<'_> {
        typed::<K>(self.editor.reborrow().open(field_of::<M, NUMBER, K, true>()))
    }

    /// Opens a repeated field.
    #[inline(always)]
    pub fn repeated<const NUMBER: u32, K: Kind>(&mut self) -> RepeatedEditor<'_, K> {
        let target =
            Target { editor: self.editor.reborrow(), field: field_of::<M, NUMBER, K, false>() };
        RepeatedEditor { target, kind: PhantomData }
    }

    /// Opens a map.
    #[inline(always)]
    pub fn map<const NUMBER: u32, K: MapKey, V: Kind>(&mut self) -> MapEditor<'_, K, V> {
        const { assert!(matches!(field::<M>(NUMBER).label, Label::Map), "the field is no map") };
        let target = Target {
            editor: self.editor.reborrow(),
            field: field_of::<M, NUMBER, Entry<K, V>, false>(),
        };
        MapEditor { target, kinds: PhantomData }
    }

    /// Replaces the whole message.
    pub fn copy_from<'v>(&mut self, message: impl View<'v, Message = M>) {
        self.editor.copy_from(&message.validated());
    }

    /// Replaces the unknown fields.
    pub fn unknown_fields_from<'v>(&mut self, message: impl View<'v, Message = M>) {
        self.editor.unknown_fields_from(&message.validated());
    }
}

/// Changes part of a repeated field. An index that is out of range fails the whole write.
///
/// ```
/// # xlawire_codec::message! {
/// #     pub struct Tree = "acme.Tree" { 1 ids: repeated int32, 2 children: repeated Tree, }
/// # }
/// let tree = Tree::build(|tree| {
///     tree.ids([1, 2, 3]).ids_mut().set(0, 7).remove(1).push(9);
///     tree.children_mut().add();
///     tree.children_mut().at(0).ids([5]);
/// })?;
/// assert_eq!(format!("{:?}", tree.into_owned()), "ids: 7 ids: 3 ids: 9 children { ids: 5 }");
/// # Ok::<(), xlawire_codec::WriteError>(())
/// ```
#[derive(Debug)]
pub struct RepeatedEditor<'w, K> {
    target: Target<'w>,
    kind: PhantomData<Of<K>>,
}

impl<K: Kind> RepeatedEditor<'_, K> {
    /// Appends an element.
    #[inline(always)]
    pub fn push(&mut self, value: impl Input<K>) -> &mut Self {
        self.extend([value])
    }

    /// Appends elements.
    #[inline(always)]
    pub fn extend(&mut self, values: impl IntoIterator<Item: Input<K>>) -> &mut Self {
        Input::append_all(values.into_iter(), &mut self.target.editor, self.target.field);
        self
    }

    /// Replaces the element at `index`. Among packed numbers, finding it takes linear time.
    pub fn set(&mut self, index: usize, value: impl Input<K>) -> &mut Self {
        let field = self.target.field;
        self.target.editor.splice(field, index, |editor| {
            Input::append_all([value].into_iter(), editor, field);
        });
        self
    }

    /// Removes the element at `index`, in linear time.
    pub fn remove(&mut self, index: usize) -> &mut Self {
        self.target.editor.splice(self.target.field, index, |_| {});
        self
    }
}

impl<'w, M: Message> RepeatedEditor<'w, M> {
    /// Appends an empty message, and opens it.
    #[inline(always)]
    pub fn add(self) -> M::Editor<'w> {
        typed::<M>(self.target.editor.open_new(self.target.field))
    }

    /// Opens the message at `index`.
    pub fn at(self, index: usize) -> M::Editor<'w> {
        typed::<M>(self.target.editor.open_element(self.target.field, index))
    }
}

/// Changes part of a map. A map that was changed is written by ascending key, each key once.
///
/// ```
/// # xlawire_codec::message! { pub struct Stock = "acme.Stock" { 1 counts: map<string, int32>, } }
/// let stock = Stock::build(|stock| {
///     stock.counts([("b", 1), ("c", 2)]).counts_mut().insert("a", 0).remove("c");
/// })?;
/// assert!(stock.into_owned().view().counts().iter().eq([("a", 0), ("b", 1)]));
/// # Ok::<(), xlawire_codec::WriteError>(())
/// ```
#[derive(Debug)]
pub struct MapEditor<'w, K, V> {
    target: Target<'w>,
    kinds: PhantomData<Of<(K, V)>>,
}

impl<K: MapKey, V: Kind> MapEditor<'_, K, V> {
    const KEY: &'static Field = field::<Entry<K, V>>(1);
    const VALUE: &'static Field = field::<Entry<K, V>>(2);

    /// Sets the value under `key`.
    #[inline(always)]
    pub fn insert(&mut self, key: impl Input<K>, value: impl Input<V>) -> &mut Self {
        self.extend([(key, value)])
    }

    /// Sets the value under each key.
    #[inline(always)]
    pub fn extend(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Input<K>, impl Input<V>)>,
    ) -> &mut Self {
        let field = self.target.field;
        self.target.editor.whole_or_fail(|editor| {
            for (key, value) in pairs {
                let mut entry =
                    key.with(|key| editor.reborrow().open_new_entry(field, Self::KEY, key));
                value.with(|value| entry.append(Self::VALUE, value));
            }
        });
        self
    }

    /// Removes `key`, if the map has it.
    pub fn remove(&mut self, key: impl Input<K>) -> &mut Self {
        key.with(|key| self.target.editor.remove_key(self.target.field, K::TYPE, key));
        self
    }
}

impl<'w, K: MapKey, M: Message> MapEditor<'w, K, M> {
    /// Opens the message under `key`, which is added if the map has none.
    #[inline(always)]
    pub fn entry(self, key: impl Input<K>) -> M::Editor<'w> {
        let Target { editor, field } = self.target;
        typed::<M>(key.with(
            #[inline(always)]
            |key| editor.open_value(field, [Self::KEY, Self::VALUE], key),
        ))
    }
}
