import rulechart as rc


def test_players_are_a_number_or_seats(cli):
    for players, seats in (("3", 3), ("stella, bloom", 2)):
        assert cli("play", "winx", "--players", players, "--log", "a.jsonl", "--force").stdout
        names = rc.replay("a.jsonl").record.log.header.seat_names
        assert len(names) == seats
    assert names == ("stella", "bloom")
    assert "a number or the names of seats" in cli("check", "winx", "--players", ",").stderr
