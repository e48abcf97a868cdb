description: Financial messages, with one row for each charge.

source:
  format: HL7v2
  # A row is an FT1 segment. It inherits its message, patient and visit.
  record: FT1

target: charge

mappings:
  - target: externalId
    source: FT1-2
  - target: memberExternalId
    source: PID-3[5=MR].1
  - target: encounterId
    source: PV1-19.1
  - target: serviceDate
    source: FT1-4.1
    transform: parseHl7Date
  - target: postedAt
    source: FT1-5
    transform: parseHl7DateTime
  - target: procedureCode
    source: FT1-25.1
  # `[*]` takes every repetition of a field.
  - target: modifiers
    source: FT1-26[*].1
  - target: description
    source: FT1-7.2
  - target: diagnosisCodes
    source: FT1-19[*].1
  - target: units
    source: FT1-10
    transform: parseNumber
  # The field holds `110.00&USD`, and a path reads its first part. One charge says N/C instead.
  - target: amount
    source: FT1-11.1
    transform: parseNumber
  - target: renderingNpi
    source: FT1-20[13=NPI].1
  # Insurance follows the last charge. `PID/` looks anywhere under the patient, and `[1]` takes the first policy.
  - target: payerAlias
    source: PID/IN1[1]-3.1

validations:
  # Two digits are swapped in one NPI.
  - field: renderingNpi
    rule: npi
