use fieldloom_assist::edit::Data;
use fieldloom_assist::links::likely_key;
use fieldloom_assist::profile::Profile;
use fieldloom_formats::Input;

fn key(ours: &'static str, theirs: &'static str) -> Option<(usize, usize)> {
    let fields = |file: &'static str| Profile::of(&Data::BLANK, Input::memory(file)).unwrap().fields;
    likely_key(&fields(ours), &fields(theirs))
}

#[test]
fn the_key_is_guessed_by_values_then_by_name_and_is_never_a_column_that_repeats() {
    assert_eq!(key("id,plan\n1,P1\n2,P2\n", "id,code\n8,P2\n9,P1\n"), Some((1, 1)));
    assert_eq!(key("name,id\nAna,1\n", "ID,plan\n8,P2\n"), Some((1, 0)));
    assert_eq!(key("id,plan\n1,P1\n", "plan,tier\nP1,A\nP1,B\n"), None);
}
