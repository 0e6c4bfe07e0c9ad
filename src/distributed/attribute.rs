//! A device's attributes as Rust values.

use super::{DeviceAttributeProto, DeviceProto};
use crate::{Excerpt, Repeated};

/// A Rust type that a device attribute can have.
pub trait AttributeValue<'a>: Sized {
    /// The member of the oneof that holds such a value.
    const MEMBER: &'static str;

    /// The value, if the attribute has this type.
    fn from_attribute(attribute: &DeviceAttributeProto<'a>) -> Option<Self>;
}

macro_rules! attribute_values {
    ($($native:ty: $member:ident $(.$inner:ident)?,)*) => {$(
        impl<'a> AttributeValue<'a> for $native {
            const MEMBER: &'static str = stringify!($member);

            fn from_attribute(attribute: &DeviceAttributeProto<'a>) -> Option<Self> {
                attribute.$member()$(.map(|list| list.$inner()))?
            }
        }
    )*};
}

attribute_values! {
    &'a str: string_value,
    bool: bool_value,
    i64: int_value,
    Repeated<'a, i64>: int_values.values,
    f32: float_value,
}

/// A device attribute has another type than was asked for, or no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("attribute {name} has no `{expected}`")]
pub struct AttributeError {
    /// The attribute's name.
    pub name: Excerpt<62>,
    /// The member of the oneof that was asked for.
    pub expected: &'static str,
}

impl<'a> DeviceProto<'a> {
    /// The attribute with this name, if the device has it. Linear in the number of attributes.
    ///
    /// ```
    /// # use xlawire::distributed::LocalTopologyProto;
    /// let bytes = std::fs::read("tests/data/local_topology_gpu_0.binpb")?;
    /// let device = LocalTopologyProto::parse(&bytes)?.devices().get(0).unwrap();
    /// assert_eq!(device.attribute::<i64>("core_count")?, Some(132));
    /// assert!(device.attribute::<bool>("core_count").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If its value is not a `T`.
    pub fn attribute<T: AttributeValue<'a>>(
        &self,
        name: &str,
    ) -> Result<Option<T>, AttributeError> {
        let mismatch = || AttributeError { name: name.into(), expected: T::MEMBER };
        let attribute = self.attributes().get(name);
        attribute.map(|attribute| T::from_attribute(&attribute).ok_or_else(mismatch)).transpose()
    }
}
