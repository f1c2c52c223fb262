# yaml-language-server: $schema=../../schemas/policy.schema.json
# The mechanical part of an airline's policy for a support agent, from tau-bench (MIT).
# Report each call's result to /v1/outcomes, since the rules read what earlier calls returned.
extends: balanced
name: airline
version: 1

history:
  # Every result that is a reservation. A rule reads the newest one with the call's id.
  reservations:
    per: session
    seconds: 86400
    status: executed
    when: type(result) == map && has(result.reservation_id)
    fields:
      id: result.reservation_id
      cabin: result.cabin
      insurance: result.insurance
      created_at: result.created_at
      baggages: result.total_baggages
      flights: result.flights.map(f, [f.flight_number, f.date])
      payment_ids: result.payment_history.map(p, p.payment_id)
  users:
    tools: [get_user_details]
    per: session
    seconds: 86400
    status: executed
    when: type(result) == map && has(result.payment_methods)
    fields:
      payment_ids: result.payment_methods.map(id, id)

rules:
  - id: airline-tools
    tools:
      [
        book_reservation,
        calculate,
        cancel_reservation,
        get_reservation_details,
        get_user_details,
        list_all_airports,
        search_direct_flight,
        search_onestop_flight,
        send_certificate,
        think,
        transfer_to_human_agents,
        update_reservation_*,
      ]
    effect: allow

  - id: reservation_not_read
    tools: [cancel_reservation, update_reservation_*]
    when: '!history.reservations.items.exists(r, r.id == input.reservation_id)'
    effect: deny
    message: Read the reservation before you change or cancel it.

  - id: cancellation_not_allowed
    tools: [cancel_reservation]
    when: >
      history.reservations.items.filter(r, r.id == input.reservation_id).last(1).exists(r,
        r.cabin != 'business' && r.insurance == 'no' && r.created_at < '2024-05-14T15:00:00')
    effect: deny
    message: Only a business, insured or recent reservation can be cancelled.

  - id: basic_economy_changed
    tools: [update_reservation_flights]
    when: >
      history.reservations.items.filter(r, r.id == input.reservation_id).last(1).exists(r,
        r.cabin == 'basic_economy' && input.cabin == 'basic_economy' &&
        input.flights.exists(f, !([f.flight_number, f.date] in r.flights)))
    effect: deny
    message: The flights of a basic economy reservation cannot be changed.

  - id: baggage_removed
    tools: [update_reservation_baggages]
    when: >
      history.reservations.items.filter(r, r.id == input.reservation_id).last(1).exists(r,
        input.total_baggages < r.baggages)
    effect: deny
    message: Checked bags can be added, but not removed.

  - id: certificate_for_change
    tools: [update_reservation_flights]
    when: input.payment_id.startsWith('certificate')
    effect: deny
    message: A flight change is paid with a gift card or a credit card.

  - id: too_many_payment_methods
    tools: [book_reservation]
    when: >
      input.payment_methods.filter(p, p.payment_id.startsWith('certificate')).size() > 1 ||
      input.payment_methods.filter(p, p.payment_id.startsWith('credit_card')).size() > 1 ||
      input.payment_methods.filter(p, p.payment_id.startsWith('gift_card')).size() > 3
    effect: deny
    message: A booking takes at most one certificate, one credit card and three gift cards.

  - id: payment_method_unverified
    tools: [update_reservation_flights]
    when: >
      !history.users.items.exists(u, input.payment_id in u.payment_ids) &&
      !history.reservations.items.filter(r, r.id == input.reservation_id).last(1).exists(r,
        input.payment_id in r.payment_ids)
    effect: deny
    message: Use a payment method from the user's profile or from this reservation.
