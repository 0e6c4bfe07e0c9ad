//! Fields that are named like the methods that every view and editor has.

xlawire::message! {
    pub struct Job = "test.Job" {
        1 parse: bool,
        2 build | canonical: string,
        3 edit: repeated int32,
        4 copy_from: Job,
        oneof reflect {
            5 as_bytes: bytes,
            6 unknown_fields: int32,
        },
    }
}

#[test]
fn such_a_field_gains_an_underscore_in_rust_alone() {
    let built = Job::build(|job| {
        job.parse_(true).build_("b").edit_([7]).unknown_fields_(9).copy_from_mut();
    });
    let bytes = built.unwrap().into_vec();
    assert_eq!(bytes, b"\x08\x01\x12\x01b\x1a\x01\x07\x22\x00\x30\x09");

    let job = Job::parse(&bytes).unwrap();
    assert_eq!((job.parse_(), job.build_(), job.canonical_()), (true, "b", "b"));
    assert_eq!(job.reflect_(), Some(job::Reflect::UnknownFields(9)));
    assert_eq!(job.reflect().get("build"), Some("b".into()));
    assert_eq!(job.edit(|job| _ = job.clear_edit()).unwrap().len(), bytes.len() - 3);
}
