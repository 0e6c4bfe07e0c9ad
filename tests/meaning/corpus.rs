//! Everything in the corpus keeps the rules.

use xlawire::check::check;
use xlawire::reflect::Dynamic;
use xlawire_testkit::corpus;

#[test]
fn no_file_that_xla_wrote_has_a_violation() {
    let mut violations = Vec::new();
    for file in corpus::messages() {
        let bytes = file.read();
        let message = Dynamic::parse(xlawire::types::find(&file.type_name).unwrap(), &bytes);
        let found = check(message.unwrap()).into_iter().take(5);
        violations.extend(found.map(|violation| format!("{}: {violation}", file.name)));
    }
    // That file was constructed to set every option at once.
    let expected =
        "compile_options_gpu_full.binpb: a portable executable cannot have a device assignment";
    assert_eq!(violations, [expected]);
}
