mocks:
  find_parcel:
    body: {status: at the depot}
  book_redelivery:
    status: 201

tests:
  - name: A missed parcel is delivered again
    steps:
      - says: What is the tracking number
      - say: It is SW 4471 902
        decide: {choose: welcome_to_look_up, values: {tracking_number: SW4471902}}
        at: offer
      - {say: Please bring it again, decide: offer_to_choose_day, at: choose_day}
      - say: Friday
        decide: {choose: choose_day_to_booked, values: {delivery_day: Friday}}
        says: We will bring your parcel on Friday
    expect:
      path: [welcome, look_up, offer, choose_day, booked]
      ended: true

  - name: A parcel is held for collection
    steps:
      - say: SW4471902
        decide: {choose: welcome_to_look_up, values: {tracking_number: SW4471902}}
      - {say: I will fetch it, decide: offer_to_held, at: held, says: Swiftpost will keep it for ten days}
    expect:
      ended: true

  - name: An unknown number goes to a colleague
    mocks:
      find_parcel: {outcome: failure, status: 404}
    steps:
      - say: SW0000000
        decide: {choose: welcome_to_look_up, values: {tracking_number: SW0000000}}
    expect:
      path: [welcome, look_up, hand_over]
      ended: true

  - name: A caller can ask for a person
    steps:
      - {say: Let me talk to someone, decide: global_to_hand_over, at: hand_over}
    expect:
      ended: true
