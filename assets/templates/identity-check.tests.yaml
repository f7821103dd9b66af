mocks:
  check_identity:
    body: {first_name: Ada}

tests:
  - name: The right details pass at once
    steps:
      - says: your membership number and your date of birth
      - say: 00412873, the ninth of May 1984
        decide:
          choose: ask_details_to_first_check
          values: {member_number: "00412873", date_of_birth: "1984-05-09"}
        says: Thank you, Ada
    expect:
      path: [ask_details, first_check, verified]
      ended: true

  - name: A slip of the tongue gets one more try
    steps:
      - say: 00412837, the ninth of May 1984
        decide:
          choose: ask_details_to_first_check
          values: {member_number: "00412837", date_of_birth: "1984-05-09"}
        mocks:
          check_identity: {outcome: failure, status: 403}
        at: ask_again
      - say: Sorry, 00412873, the ninth of May 1984
        decide:
          choose: ask_again_to_second_check
          values: {member_number: "00412873", date_of_birth: "1984-05-09"}
        at: verified
    expect:
      variables: {member_number: "00412873"}
      ended: true

  - name: Two wrong tries go to a colleague, unverified
    mocks:
      check_identity: {outcome: failure, status: 403}
    steps:
      - say: 11111111, the first of January 1990
        decide:
          choose: ask_details_to_first_check
          values: {member_number: "11111111", date_of_birth: "1990-01-01"}
      - say: 11111111, the second of January 1990
        decide:
          choose: ask_again_to_second_check
          values: {member_number: "11111111", date_of_birth: "1990-01-02"}
    expect:
      path: [ask_details, first_check, ask_again, second_check, hand_over]
      ended: true

  - name: Nobody passes while the service is down
    mocks:
      check_identity: timeout
    steps:
      - say: 00412873, the ninth of May 1984
        decide:
          choose: ask_details_to_first_check
          values: {member_number: "00412873", date_of_birth: "1984-05-09"}
        at: ask_again
      - {say: I will ring back later, decide: ask_again_to_call_back, at: call_back}

  - name: A quiet caller is asked once more
    steps:
      - {tool: ask_details_to_still_there, says: Are you still there}
      - say: Yes, sorry. 00412873, the ninth of May 1984
        decide:
          choose: still_there_to_first_check
          values: {member_number: "00412873", date_of_birth: "1984-05-09"}
        at: verified

  - name: A second silence ends the call
    steps:
      - tool: ask_details_to_still_there
      - {tool: still_there_to_call_back, at: call_back}
    expect:
      ended: true

  - name: A caller without the number is told where to find it
    steps:
      - {say: I do not have it with me, decide: ask_details_to_call_back, says: at the top of any letter}
    expect:
      ended: true

  - name: Someone calling for a relative goes to a colleague
    steps:
      - {say: I am ringing for my mother, decide: global_to_hand_over, at: hand_over}
