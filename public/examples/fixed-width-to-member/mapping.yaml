# A mainframe extract. Everyone in it is made up.
# Lines start with H (header), D (member) or T (trailer).
source:
  format: FIXED_WIDTH
  where: {source: kind, rule: equals, value: D}
  count: members
  fields:
    - {name: kind, start: 1, width: 1}
    - {name: member_id, start: 2, width: 10}
    - {name: last_name, start: 12, width: 14}
    - {name: first_name, start: 26, width: 10}
    - {name: dob, start: 36, width: 8}
    - {name: sex, start: 44, width: 1}
    - {name: zip, start: 45, width: 5}
    - {name: premium, start: 50, width: 7}
    # Read from the header, and kept for every member.
    - name: payer
      start: 2
      width: 10
      when: {source: kind, rule: equals, value: H}
    - name: members
      start: 2
      width: 6
      when: {source: kind, rule: equals, value: T}
target: member

mappings:
  - target: externalId
    source: member_id
  - target: firstName
    source: first_name
    transform: titleCase
  - target: lastName
    source: last_name
    transform: titleCase
  - target: dateOfBirth
    source: dob
    transform:
      - parseDate: "%Y%m%d"
  - target: gender
    source: sex
    transform:
      - lookup: sex
  - target: address.postalCode
    source: zip
  - target: coveragePolicies[0].payerAlias
    source: payer
  - target: coveragePolicies[0].monthlyPremium
    source: premium
    transform:
      - parseNumber: {implied: 2}

tables:
  sex:
    F: female
    M: male
    U: unknown
