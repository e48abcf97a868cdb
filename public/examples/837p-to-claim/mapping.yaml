description: Professional claims, each with its service lines.

source:
  format: X12
  record: "2300"

target: claim

tables:
  gender:
    F: female
    M: male
    U: unknown

mappings:
  - target: externalId
    source: CLM-1
  - target: subscriberId
    source: 2010BA/NM1[8=MI]-9
  # `patient/` is the dependent if the claim has one, and otherwise the subscriber.
  - target: patient.firstName
    source: patient/NM1-4
  - target: patient.lastName
    source: patient/NM1-3
  # One patient was born in month 13.
  - target: patient.dateOfBirth
    source: patient/DMG-2
    transform: parseX12Date
  - target: patient.gender
    source: patient/DMG-3
    transform:
      lookup: gender
  - target: payerAlias
    source: 2010BB/NM1[8=PI]-9
  # NM1-9 is an NPI only when NM1-8 says XX.
  - target: billingNpi
    source: 2010AA/NM1[8=XX]-9
  - target: totalAmount
    source: CLM-2
    transform: parseNumber
  # The code in every element of the HI segment that holds diagnoses.
  - target: diagnosisCodes
    source: HI[1.1=ABK|ABF|BK|BF]-*.2
  # One item for each service line. Paths inside start from that line.
  - target: lines
    each: "2400"
    mappings:
      - target: procedureCode
        source: SV1-1.2
      - target: modifiers
        source: SV1-1.3
      - target: serviceDate
        source: DTP[1=472]-3
        transform: parseX12Date
      - target: units
        source: SV1-4
        transform: parseNumber
      - target: amount
        source: SV1-2
        transform: parseNumber

validations:
  - field: billingNpi
    rule: npi
  # One line bills no units.
  - field: lines[*].units
    rule: range
    min: 1
