# A roster of made-up members.
source:
  format: CSV
target: member

mappings:
  - target: externalId
    source: member_id
  - target: firstName
    source: first_name
  - target: lastName
    source: last_name
  # The month comes first.
  - target: dateOfBirth
    source: dob
    transform:
      - parseDate: "%m/%d/%Y"
  - target: gender
    source: sex
    transform:
      - lookup: sex
  - target: address.line1
    source: [addr1, addr2]
    transform:
      - join: ", "
  - target: address.postalCode
    source: zip
  - target: coveragePolicies[0].payerAlias
    source: payer_code

validations:
  - field: dateOfBirth
    rule: notFuture
  - field: address.postalCode
    rule: regex
    pattern: '\d{5}(-\d{4})?'
  - field: coveragePolicies[0].payerAlias
    rule: oneOf
    values: [AETNA, BCBS, CIGNA, UHC]

tables:
  sex:
    F: female
    M: male
    U: unknown
