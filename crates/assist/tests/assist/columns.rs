use fieldloom_assist::columns::{extents, from_table, pairs, toggle_cut};
use fieldloom_assist::edit::Data;

#[test]
fn layout_tables_are_read_however_vendors_write_them() {
    let tables = [
        "Field\tStart\tLength\nMember ID\t1\t10\nDOB\t11\t8\nSex\t19\t1",
        "Member ID,1,10\nDOB,11,18\nSex,19,19",
        "No | Name | From | To | Size\n1 | Member ID | 1 | 10 | 10\n2 | DOB | 11 | 18 | 8\n3 | Sex | 19 | 19 | 1",
        "Member ID 1-10\nDOB 11-18\n\nSex 19-19",
        "name;width\nMember ID;10\nDOB;8\nSex;1",
        "name,offset,length\nMember ID,0,10\nDOB,10,8\nSex,18,1",
    ];
    for table in tables {
        let fields = from_table(table).unwrap();
        assert_eq!(extents(&fields), [(0, Some(10)), (10, Some(8)), (18, Some(1))], "{table}");
        assert_eq!(fields[0].text_of("name"), Some("Member ID"), "{table}");
    }
}

#[test]
fn a_layout_that_cannot_be_told_is_refused() {
    assert!(from_table("just words").is_err());
    assert!(from_table("a,1,10\nb,5,10").unwrap_err().contains("overlap"));
    assert!(from_table("a,1,2\nb,5,9").unwrap_err().contains("widths or ends"));
}

#[test]
fn a_cut_splits_one_field_and_a_second_click_joins_it() {
    let fields = Data::parse("[{name: a, width: 10}, {name: b}]").unwrap();
    let cut = toggle_cut(fields.items(), 4);
    assert_eq!(extents(&cut), [(0, Some(4)), (4, Some(6)), (10, None)]);
    assert_eq!(toggle_cut(&cut, 4), fields.items());
    assert_eq!(extents(&toggle_cut(&[], 3)), [(0, Some(3)), (3, None)]);
}

#[test]
fn pasted_codes_keep_their_commas_and_zeros() {
    assert_eq!(pairs("01\tSmith, J\textra\r\n\r\n02"), [("01".into(), Some("Smith, J".into())), ("02".into(), None)]);
}
