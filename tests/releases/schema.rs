//! The descriptors that were built into each release.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

use xlawire::release::Releases;
use xlawire_testkit::corpus;
use xlawire_testkit::prost_reflect::prost::Message;
use xlawire_testkit::prost_reflect::prost_types::{
    DescriptorProto, EnumDescriptorProto, FileDescriptorSet,
};

/// One release's types, by their full names after a dot, as a field's `type_name` has them.
#[derive(Default)]
pub struct Schema {
    pub version: &'static str,
    pub messages: BTreeMap<String, DescriptorProto>,
    pub enums: BTreeMap<String, EnumDescriptorProto>,
}

impl Schema {
    fn add(
        &mut self,
        scope: &str,
        messages: Vec<DescriptorProto>,
        enums: Vec<EnumDescriptorProto>,
    ) {
        self.enums.extend(enums.into_iter().map(|each| (format!("{scope}.{}", each.name()), each)));
        for mut message in messages {
            let name = format!("{scope}.{}", message.name());
            self.add(&name, message.nested_type.split_off(0), message.enum_type.split_off(0));
            self.messages.insert(name, message);
        }
    }
}

/// Every release, oldest first.
pub static SCHEMAS: LazyLock<Vec<Schema>> = LazyLock::new(|| {
    let archive = corpus::read("releases/descriptors.tar");
    let mut sets = BTreeMap::new();
    for entry in tar::Archive::new(&archive[..]).entries().unwrap() {
        let (mut entry, mut bytes) = (entry.unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = entry.path().unwrap().file_stem().map(|stem| stem.to_str().unwrap().to_owned());
        sets.extend(name.filter(|name| name.starts_with("0.")).map(|name| (name, bytes)));
    }
    assert_eq!(sets.len(), Releases::ANY.known().count());
    let load = |version| {
        let mut schema = Schema { version, ..Schema::default() };
        for file in FileDescriptorSet::decode(&sets[version][..]).unwrap().file {
            schema.add(&format!(".{}", file.package()), file.message_type, file.enum_type);
        }
        schema
    };
    Releases::ANY.known().map(load).collect()
});

/// Whether `version` is `first` or a later release.
pub fn is_since(version: &str, first: &str) -> bool {
    Releases::ANY.known().skip_while(|known| *known != first).any(|known| known == version)
}
