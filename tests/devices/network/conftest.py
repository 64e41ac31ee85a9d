import pytest

from tests.support.hosts import FromTheBoard, two_hosts


@pytest.fixture
def hosts():
    with two_hosts() as made:
        yield made


@pytest.fixture
def board(hosts):
    return FromTheBoard(hosts[1])


@pytest.fixture
def listening(hosts, scripted):
    def start(limits=None, **environment):
        server = hosts[0].adopt(scripted(limits, **environment))
        server.set(network__enabled="true")
        return server.start()

    return start
