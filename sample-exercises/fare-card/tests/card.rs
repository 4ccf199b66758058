use fare_card::Card;

#[test]
fn a_ride_costs_three() {
    let mut card = Card::default();
    card.top_up(5);
    assert!(card.ride());
    assert_eq!(card.balance(), 2);
}

#[test]
fn an_empty_card_is_refused() {
    assert!(!Card::default().ride());
}
