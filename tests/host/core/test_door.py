import threading

from hardpoint import hookimpl


def sensor(heard, sends):
    class Sensor:
        def __init__(self, hp):
            def receive(data):
                heard.append((data, round(hp.now() / hp.tick_seconds)))
                assert data != "bad"

            sends.append(hp.inlet("sent", str, receive))
            hp.inlet("polled", str, receive, lambda deliver: deliver(f"{hp.id} polled"))

        @hookimpl
        def on_tick(self, hp):
            heard.append(f"{hp.id} ticked")

    return Sensor


def test_the_door_opens_after_the_clock_ticks_and_before_any_on_tick(rig):
    heard, sends = [], []
    host = rig.open(plugins={"b": sensor(heard, sends), "a": sensor(heard, sends)})
    thread = threading.Thread(target=sends[0], args=["sent"])
    thread.start()
    thread.join()
    assert heard == []
    host.step(1 / host.tick_rate)
    assert heard == [("a polled", 1), ("b polled", 1), ("sent", 1), "a ticked", "b ticked"]


def test_a_frame_without_a_tick_takes_what_was_sent_and_a_bad_item_costs_only_itself(rig):
    heard, sends = [], []
    host = rig.open(plugins={"a": sensor(heard, sends)})
    sends[0]("bad")
    sends[0]("good")
    host.step(0)
    assert (heard, rig.failure().mod) == ([("bad", 0), ("good", 0)], "a")


def test_two_inlets_cannot_share_a_name(rig):
    class Twice:
        def __init__(self, hp):
            hp.inlet("in", str, print)
            hp.inlet("in", str, print)

    rig.open(plugins={"twice": Twice})
    assert "twice already has an inlet 'in'" in rig.failure().message
