# A FHIR Bundle of Patients and their Coverage. Everyone in it is made up.
# Two rows fail: one birth date is only a year, and one patient has no medical record number.
source:
  format: FHIR
  record: Patient
target: member

mappings:
  # Identifiers, names and contact points are chosen by what they are, not by their place.
  - target: externalId
    source: identifier.where(system='https://clinic.example/mrn').value
  - target: firstName
    source: name.where(use='official').given.first()
  - target: lastName
    source: name.where(use='official').family
  - target: dateOfBirth
    source: birthDate
    transform: parseIsoDate
  - target: gender
    source: gender
  - target: phone
    source: telecom.where(system='phone' and use='home').value
  - target: address.line1
    source: address.where(use='home').line.first()
  - target: address.city
    source: address.where(use='home').city
  - target: address.state
    source: address.where(use='home').state
  - target: address.postalCode
    source: address.where(use='home').postalCode
  # A Coverage points at its patient, so the reference is followed backwards.
  - target: coveragePolicies
    each: referencedBy(Coverage.beneficiary)
    mappings:
      - target: payerAlias
        source: payor.resolve().name
      - target: subscriberId
        source: subscriberId
      - target: groupNumber
        source: class.where(type.coding.code='group').value
      - target: relationship
        source: relationship.coding.code
      - target: effectiveDate
        source: period.start
        transform: parseIsoDate

validations:
  - field: dateOfBirth
    rule: notFuture
