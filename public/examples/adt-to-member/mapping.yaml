description: Registration messages, with one row for each patient.

source:
  format: HL7v2
  # A message can hold two patients, so a row is a PID with what follows it.
  record: PID

target: member

tables:
  gender:
    F: female
    M: male
    O: other
    U: unknown
  relationship:
    SEL: self
    SPO: spouse
    CHD: child

mappings:
  # Chosen by type code, since the order of the IDs varies. One patient has no medical record number.
  - target: externalId
    source: PID-3[5=MR].1
  - target: firstName
    source: PID-5[7=L].2
  - target: lastName
    source: PID-5[7=L].1
  - target: dateOfBirth
    source: PID-7
    transform: parseHl7Date
  - target: gender
    source: PID-8
    transform:
      lookup: gender
  # One message sends "" here, which comes out as null: clear the stored number.
  - target: phone
    source: PID-13[2=PRN].1
    transform: digits
  - target: address.line1
    source: PID-11[7=H].1
  - target: address.city
    source: PID-11[7=H].3
  - target: address.state
    source: PID-11[7=H].4
  - target: address.postalCode
    source: PID-11[7=H].5
  # One item for each IN1 segment.
  - target: coveragePolicies
    each: IN1
    mappings:
      - target: payerAlias
        source: IN1-3.1
      - target: subscriberId
        source: IN1-36
      - target: groupNumber
        source: IN1-8
      - target: relationship
        source: IN1-17.1
        transform:
          lookup: relationship
      - target: effectiveDate
        source: IN1-12
        transform: parseHl7Date

validations:
  # One birth date has 2077 for 1977.
  - field: dateOfBirth
    rule: notFuture
