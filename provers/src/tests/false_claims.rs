//! A prover who holds the key, and lies.
//!
//! Every window is bound to the claim's bytes, so an honest proof with an altered claim fails
//! whatever the circuit constrains. Here the liar is given the verifier's own circuits and public
//! values, and tries the true key on them.

use std::cell::Cell;

use keyproof_ciphers::Value;
use proptest::prelude::*;

use super::{Archive, shown, text};
use crate::files::encoding::{Reader, Writer};
use crate::sealed::{Documents, Shown};
use crate::statements::expectations::{Examination, Expectations};
use crate::statements::windows::Windows;
use crate::{FileKind, Plan, Proof, Prover, Silent, System, Verifier};

/// Whether the key satisfies every window of the claim with these bytes, as a verifier states them.
fn is_provable(archive: &Archive, plan: &Plan, claim: &[u8]) -> bool {
    let (head, file) = (
        plan.head(),
        [&Writer::new(FileKind::Proof).0, claim].concat(),
    );
    let mut reader = Reader::new(&file[..], FileKind::Proof, "".as_ref()).unwrap();
    let Ok(assertion) = head.statement().relation.read_claim(&mut reader) else {
        return false;
    };
    let satisfied = Cell::new(false);
    let check = |windows: &dyn Windows| {
        assert_eq!(windows.count(), assertion.window_count(head.form()));
        satisfied.set((0..windows.count()).all(|window| {
            let (netlist, instance) = (windows.netlist(window).unwrap(), windows.instance(window));
            let context = head.system().prime_field().map(|_| Value::default());
            let inputs = [
                instance.inputs,
                Vec::from_iter(context),
                plan.request.secret.clone(),
            ];
            let values = netlist
                .evaluate::<ark_pallas::Fq>(&inputs.concat())
                .unwrap();
            values.words(netlist.outputs()) == instance.outputs
        }));
        Ok(())
    };
    let mut expected = Expectations::default();
    expected.file.value = Some(archive.source.clone());
    let examination = Examination {
        expected,
        kind: head.statement().kind(),
        system: String::new(),
        anonymous_key: false,
        answers_challenge: true,
        progress: &Silent,
        check: Box::new(check),
    };
    assertion.verify(head.form(), examination).is_ok() && reader.finish().is_ok() && satisfied.get()
}

fn claim_bytes(plan: &Plan) -> Vec<u8> {
    let mut writer = Writer::default();
    plan.head().assertion.write(&mut writer);
    writer.0
}

/// A whole member, one with gaps that fall inside a chunk and across chunks, and one with no name.
fn mixed() -> [Shown; 3] {
    [
        shown(0, &[(0, 6)], &[(0, 20)]),
        shown(1, &[(0, 2), (5, 6)], &[(2, 5), (7, 9), (14, 35), (66, 70)]),
        shown(3, &[], &[(0, 9)]),
    ]
}

#[test]
fn no_changed_bit_of_a_disclosure_can_be_proved() {
    for (cipher, system) in [("aes-128", System::Vole), ("mimc", System::Halo2)] {
        let archive = Archive::new(cipher, &[20, 70, 9, 9]);
        let (unlocked, prover) = (
            archive.file.unlock(&archive.secret).unwrap(),
            Prover::new().system(system),
        );
        let plan = prover.plan_shown(&unlocked, &mixed()).unwrap();
        let claim = claim_bytes(&plan);
        assert!(is_provable(&archive, &plan, &claim));
        // The salt, at 32..48, is the prover's to choose.
        for at in (0..32).chain(48..claim.len()) {
            let mut lie = claim.clone();
            lie[at] ^= 1 << (at % 8);
            assert!(!is_provable(&archive, &plan, &lie), "{cipher}, byte {at}");
        }
    }
}

#[test]
fn no_changed_bit_of_an_excerpt_can_be_proved() {
    for cipher in ["aes-256", "speedy-6-192", "lowmc"] {
        let archive = Archive::new(cipher, &[70, 70]);
        let (unlocked, prover) = (
            archive.file.unlock(&archive.secret).unwrap(),
            Prover::new().system(System::Vole),
        );
        let plan = prover
            .plan_excerpt(&unlocked, 1.into(), &(29..35).into())
            .unwrap();
        let claim = claim_bytes(&plan);
        assert!(is_provable(&archive, &plan, &claim));
        for at in [35, 43].into_iter().chain(48..claim.len()) {
            let mut lie = claim.clone();
            lie[at] ^= 1;
            assert!(!is_provable(&archive, &plan, &lie), "{cipher}, byte {at}");
        }
    }
}

/// Each after its offset.
type Bytes = Vec<(u64, u8)>;

/// Each document's number, and the offset and value of each shown byte of its name and content.
fn listing(documents: &Documents) -> Vec<(usize, [Bytes; 2])> {
    let described = documents.list().iter().map(|document| {
        let fragments = document.name_fragments().iter();
        let name = fragments.flat_map(|fragment| fragment.range().zip(fragment.bytes.to_vec()));
        (document.member(), [name.collect(), Vec::new()])
    });
    let mut listing: Vec<_> = described.collect();
    let take = |place: usize, offset: u64, bytes: &[u8]| {
        listing[place].1[1].extend((offset..).zip(bytes.iter().copied()));
        Ok(())
    };
    documents.read(&Silent, |_| u64::MAX, take).unwrap();
    listing
}

fn ranges(length: u64) -> impl Strategy<Value = Vec<(u64, u64)>> {
    let cuts = proptest::collection::btree_set(0..=length, 0..7);
    let pairs = |cuts: Vec<u64>| {
        cuts.chunks_exact(2)
            .map(|pair| (pair[0], pair[1]))
            .collect()
    };
    prop_oneof![
        Just(vec![(0, length)]),
        cuts.prop_map(move |cuts| pairs(Vec::from_iter(cuts)))
    ]
}

#[test]
fn a_verifier_sees_exactly_what_was_chosen_and_no_key_of_a_member_with_a_gap() {
    let archive = Archive::new("aes-256", &[50, 50]);
    let (unlocked, prover) = (archive.file.unlock(&archive.secret).unwrap(), Prover::new());
    let config = ProptestConfig {
        cases: 24,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    };
    proptest!(config, |(chosen in proptest::collection::vec((ranges(6), ranges(50)), 0..3))| {
        let list: Vec<Shown> = (0..).zip(&chosen).map(|(m, (name, content))| shown(m, name, content)).collect();
        let plan = prover.plan_shown(&unlocked, &list).unwrap();
        let (foreseen, size) = (listing(plan.documents().unwrap()), plan.proof_bytes().unwrap());
        let bytes = plan.prove().unwrap().to_bytes();
        let verifier = Verifier::new().source(archive.source.clone());
        let verified = verifier.verify(&Proof::from_bytes(&bytes).unwrap()).unwrap();
        let seen = listing(&verified.documents.unwrap());
        assert_eq!((&seen, bytes.len() as u64, seen.len()), (&foreseen, size, list.len()));

        for ((member, seen), (name, content)) in seen.into_iter().zip(&chosen) {
            let pick = |all: &[u8], ranges: &[(u64, u64)]| -> Vec<(u64, u8)> {
                ranges.iter().flat_map(|&(a, b)| a..b).map(|at| (at, all[at as usize])).collect()
            };
            let (own_name, own_content) = (format!("name-{member}"), &text(member + 50)[member..]);
            assert_eq!(seen, [pick(own_name.as_bytes(), name), pick(own_content, content)]);
            let key = unlocked.member_key(member).unwrap().expose().to_be_bytes(32);
            let whole = (&name[..], &content[..]) == (&[(0, 6)][..], &[(0, 50)][..]);
            assert_eq!(memchr::memmem::find(&bytes, &key).is_some(), whole);
        }
    });
}

/// Every head here is of a true claim, so only the windows' binding can refuse the mixtures.
#[test]
fn parts_and_windows_cannot_be_dropped_added_moved_or_spliced() {
    for (cipher, system) in [("aes-128", System::Vole), ("mimc", System::Halo2)] {
        let archive = Archive::new(cipher, &[20, 150]);
        let unlocked = archive.file.unlock(&archive.secret).unwrap();
        // This version has small windows.
        let prover = Prover::new()
            .system(system)
            .circuit_version("3".parse().unwrap());
        let prove = |list: &[Shown]| prover.plan_shown(&unlocked, list).unwrap().prove().unwrap();
        let list = [shown(1, &[], &[(0, 62), (64, 124)])];
        let (proof, again) = (prove(&list), prove(&list));
        let holds = |bytes: &[u8]| {
            let verifier = Verifier::new().source(archive.source.clone());
            Proof::from_bytes(bytes)
                .and_then(|proof| verifier.verify(&proof))
                .is_ok()
        };
        let with = |head: &[u8], windows: &[&crate::systems::job::Window]| {
            let mut writer = Writer(head.to_vec());
            windows
                .iter()
                .for_each(|window| system.write_window(window, &mut writer));
            writer.0
        };
        let (head, [first, second]) = (&proof.head.bytes[..], &proof.windows[..]) else {
            panic!("{} windows", proof.window_count());
        };
        assert!(holds(&with(head, &[first, second])));
        for windows in [
            &[first][..],
            &[second, first],
            &[first, first],
            &[first, second, second],
            &[first, &again.windows[1]],
        ] {
            assert!(!holds(&with(head, windows)), "{cipher}");
        }

        // The same salts, with the second part dropped, or with a member added that shows nothing.
        let salts =
            head.len() - claim_bytes(&prover.plan_shown(&unlocked, &list).unwrap()).len() + 48;
        let edited = |list: &[Shown]| {
            let claim = claim_bytes(&prover.plan_shown(&unlocked, list).unwrap());
            [&head[..salts], &claim[48..]].concat()
        };
        assert_eq!(edited(&list), head);
        assert!(!holds(&with(
            &edited(&[shown(1, &[], &[(0, 62)])]),
            &[first]
        )));
        let moved = [shown(1, &[], &[(0, 61), (63, 124)])];
        assert!(!holds(&with(&edited(&moved), &[first, second])));
        assert!(!holds(&with(
            &edited(&[shown(0, &[], &[]), list[0].clone()]),
            &[first, second]
        )));
    }
}

#[test]
fn a_list_out_of_its_one_order_is_refused() {
    let archive = Archive::new("aes-128", &[20, 20]);
    let (unlocked, prover) = (archive.file.unlock(&archive.secret).unwrap(), Prover::new());
    let plan = prover.plan_shown(&unlocked, &[]).unwrap();
    let claim = |members: &[(usize, &[(usize, usize)])]| {
        let mut writer = Writer(claim_bytes(&plan)[..48].to_vec());
        writer.integer::<4>(members.len() as u64);
        for &(member, parts) in members {
            writer
                .integer::<4>(member as u64)
                .integer::<1>(1)
                .integer::<4>(0);
            writer.integer::<4>(parts.len() as u64);
            for &(start, end) in parts {
                writer
                    .integer::<8>(start as u64)
                    .string(&text(99)[member..][start..end]);
            }
        }
        writer.0
    };
    assert!(is_provable(
        &archive,
        &plan,
        &claim(&[(0, &[(0, 3), (4, 6)]), (1, &[(0, 3)])])
    ));
    for members in [
        &[(1, &[(0, 3)][..]), (0, &[(0, 3)])][..],
        &[(0, &[(0, 3)]), (0, &[(4, 6)])],
        &[(0, &[(4, 6), (0, 3)])],
        &[(0, &[(0, 3), (3, 6)])],
        &[(0, &[(0, 4), (3, 6)])],
        &[(0, &[(3, 3)])],
        &[(0, &[(18, 21)])],
        &[(2, &[])],
    ] {
        assert!(
            !is_provable(&archive, &plan, &claim(members)),
            "{members:?}"
        );
    }
}

#[test]
fn a_disclosure_on_halo2_has_the_size_that_was_foreseen() {
    let archive = Archive::new("mimc", &[20, 70, 9, 9]);
    let (unlocked, prover) = (archive.file.unlock(&archive.secret).unwrap(), Prover::new());
    for list in [&[][..], &[mixed()[0].clone(), shown(1, &[(1, 3)], &[])]] {
        let plan = prover.plan_shown(&unlocked, list).unwrap();
        let (size, foreseen) = (
            plan.proof_bytes().unwrap(),
            listing(plan.documents().unwrap()),
        );
        let proof = plan.prove().unwrap();
        assert_eq!(
            (proof.system(), proof.to_bytes().len() as u64),
            (System::Halo2, size)
        );
        let verified = Verifier::new()
            .source(archive.source.clone())
            .verify(&proof)
            .unwrap();
        assert_eq!(listing(&verified.documents.unwrap()), foreseen);
    }
}
