description: An 834 enrolment file, with one row for each coverage.

source:
  format: X12
  # A row is a coverage loop. It inherits its member's values, and never the previous member's.
  record: "2300"

target: eligibility

tables:
  # One member has code 53, a life partner. Add it here to see that row pass.
  relationship:
    "18": self
    "01": spouse
    "19": child
  status:
    "001": active
    "021": active
    "024": inactive
    "025": active
    "030": active

mappings:
  # A family shares REF*0F, so the person's own ID comes from the name loop.
  - target: memberExternalId
    source: 2100A/NM1[8=ZZ]-9
  - target: subscriberId
    source: 2000/REF[1=0F]-2
  - target: groupNumber
    source: 2000/REF[1=1L]-2
  - target: payerAlias
    source: 1000B/N1-2
  - target: planCode
    source: HD-4
  - target: status
    source: HD-1
    transform:
      lookup: status
  - target: relationship
    source: INS-2
    transform:
      lookup: relationship
  # The qualifier says which date a DTP holds. One coverage starts on 30 February.
  - target: effectiveDate
    source: DTP[1=348]-3
    transform: parseX12Date
  - target: terminationDate
    source: DTP[1=349]-3
    transform: parseX12Date

validations:
  - field: effectiveDate
    rule: required
