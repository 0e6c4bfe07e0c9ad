//! Messages that XLA wrote, each with one thing changed, and the verdict of `check` on each.

use fastrand::Rng;
use xlawire::check::{check, unknown_overrides};
use xlawire::compile::CompileOptionsProto;
use xlawire::hlo::{HloInstructionProto, HloModuleProto};
use xlawire::path::Path;
use xlawire::program::Programs;
use xlawire::reflect::Dynamic;

use crate::{Result, case};

/// At how many places of each module a change is made.
const PLACES: usize = 2;

/// Each change is `path=value`, or a path alone to clear it. Lines that start with `#` are notes.
fn lines(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn judge(origin: &str, original: Dynamic<'_>, change: &str) -> Result {
    let descriptor = original.descriptor();
    let changed = match change.split_once('=') {
        Some((path, value)) => Path::parse(descriptor, path)?.set(original, value),
        None => Path::parse(descriptor, change)?.clear(original),
    };
    let changed = changed.map_err(|error| format!("{change}: {error}"))?;
    let message = Dynamic::parse(descriptor, &changed)?;
    let options = message.downcast::<CompileOptionsProto>().unwrap_or_default();
    let violation = check(message).first().map(ToString::to_string);
    let verdict = violation.or(unknown_overrides(&options).next().map(|key| key.to_string()));
    case(format_args!("{origin}: {change}"), &changed, verdict.as_deref().unwrap_or("ok"));
    Ok(())
}

pub fn options() -> Result {
    let bytes = std::fs::read("tests/data/compile_options_default.binpb")?;
    let options = CompileOptionsProto::parse(&bytes)?;
    for change in lines(include_str!("../changes/options.txt")) {
        judge("options", options.reflect(), &change.replace("BUILD", "executable_build_options"))?;
    }
    Ok(())
}

pub fn modules(seed: u64) -> Result {
    let mut rng = Rng::with_seed(seed);
    for name in
        ["hlo_spmd_before.binpb", "releases/0.12.2/step.hlo.pb", "releases/0.4.34/step.hlo.pb"]
    {
        let file = std::fs::read(format!("tests/data/{name}"))?;
        let programs = Programs::open(&file)?;
        let program = programs.iter().next().ok_or("there is no program")?;
        let module = program.module();
        let mut changes = std::collections::BTreeSet::new();
        for template in lines(include_str!("../changes/module.txt")) {
            changes.extend((0..PLACES).filter_map(|_| place(template, module, &mut rng)));
        }
        changes.iter().try_for_each(|change| judge(name, module.reflect(), change))?;

        // A schedule would have to list a new instruction.
        if module.schedule().is_none() {
            for fields in lines(include_str!("../changes/instruction.txt")) {
                judge(name, module.reflect(), &addition(fields, module))?;
            }
        }
    }
    Ok(())
}

/// Fills in a template of `module.txt` for an instruction that it suits.
fn place(template: &str, module: &HloModuleProto<'_>, rng: &mut Rng) -> Option<String> {
    let (opcodes, template) = template.split_once(' ')?;
    let suits = |own: &HloInstructionProto<'_>| {
        opcodes == "*" || opcodes.split(',').any(|opcode| opcode == own.opcode())
    };
    let mut places = Vec::new();
    for (outer, computation) in module.computations().iter().enumerate() {
        let scheduled = module.schedule().and_then(|all| all.sequences().get(computation.id()));
        if scheduled.is_some() || !template.contains("SEQUENCE") {
            let suited =
                computation.instructions().iter().enumerate().filter(|(_, own)| suits(own));
            places.extend(suited.map(|(inner, own)| (outer, computation.clone(), inner, own)));
        }
    }
    let (outer, computation, inner, own) = rng.choice(places)?;
    let sibling = computation.instructions().iter().find(|other| other.id() != own.id())?;
    let other = module.computations().iter().find(|other| other.id() != computation.id())?;
    let operand = own.operand_ids().get(0).unwrap_or_default();
    let flip = |id: i64| (id ^ 1 << 40).to_string();
    let words = [
        ("INSTRUCTION", format!("computations[{outer}].instructions[{inner}]")),
        ("COMPUTATION", format!("computations[{outer}]")),
        ("SEQUENCE", format!("schedule.sequences[{}]", computation.id())),
        ("SIBLING_NAME", sibling.name().into()),
        ("OTHER_NAME", other.name().into()),
        ("FOREIGN_NAME", other.instructions().get(0)?.name().into()),
        ("LOW_SIBLING", (sibling.id() as u32).to_string()),
        ("HIGH_SIBLING", flip(sibling.id())),
        ("LOW_OPERAND", (operand as u32).to_string()),
        ("HIGH_OPERAND", flip(operand)),
        ("LOW_ROOT", (computation.root_id() as u32).to_string()),
        ("HIGH_ROOT", flip(computation.root_id())),
        ("HIGH_OWN", flip(own.id())),
        ("OWN", own.id().to_string()),
        ("OPERAND", operand.to_string()),
        ("SIBLING", sibling.id().to_string()),
    ];
    Some(words.iter().fold(template.into(), |text: String, (word, own)| text.replace(word, own)))
}

/// Appends an instruction that nothing uses, so that its shape has no other to agree with.
fn addition(fields: &str, module: &HloModuleProto<'_>) -> String {
    let last = module.computations().len() - 1;
    let end = module.computations().get(last).unwrap_or_default().instructions().len();
    let defaults = [("id:", "9999"), ("opcode:", "'custom-call'"), ("shape {", "MATRIX }")];
    let missing = defaults
        .iter()
        .filter(|(start, _)| !fields.starts_with(start) && !fields.contains(&format!("; {start}")));
    let defaults = String::from_iter(missing.map(|(start, rest)| format!("{start} {rest} ")));
    format!("computations[{last}].instructions[{end}]={{ name: 'added' {defaults}{fields} }}")
        .replace("MATRIX", "element_type: F32 dimensions: [4, 8]")
        .replace("ORDER", "minor_to_major: [1, 0]")
        .replace("PAIR", "dimensions: 2 layout { minor_to_major: 0 }")
}
