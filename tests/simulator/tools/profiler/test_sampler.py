"""A sample or a collection may interrupt the sampler's own calls, and each second must still be counted once."""

import gc
import sys
import threading

import pytest

from simulator.tools.profiler.sampler import COLLECTION, StackSampler


@pytest.fixture
def samples():
    return []


@pytest.fixture
def sampler(samples):
    return StackSampler(lambda sample, seconds: samples.append((sample, seconds)))


def total(samples):
    return sum(seconds for _, seconds in samples)


def test_time_before_and_between_frames_is_in_no_frame(processor, sampler, samples):
    frames = []
    with sampler.running():
        for seconds in (2, 3):
            processor.spend(100)
            sampler.begin_frame()
            processor.spend(seconds)
            frames.append(sampler.end_frame())
    assert frames == [2, 3]
    assert total(samples) == 5
    assert sys.getprofile() is None


def test_a_frame_that_raises_ends_with_the_sampling(processor, sampler, samples):
    with pytest.raises(ZeroDivisionError), sampler.running():
        sampler.begin_frame()
        processor.spend(2)
        raise ZeroDivisionError
    processor.spend(100)
    with sampler.running():
        processor.spend(100)
    assert total(samples) == 2


def test_a_collection_is_a_sample_of_its_own(processor, sampler, samples):
    class Garbage:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            processor.spend(5)

    with sampler.running():
        sampler.begin_frame()
        processor.spend(2)
        Garbage()
        gc.collect(1)
        assert sampler.end_frame() == 7
    assert total(entry for entry in samples if entry[0] == COLLECTION) == 5
    assert total(samples) == 7


def test_taking_a_sample_is_not_counted_even_if_it_starts_a_collection(processor):
    counted = []

    def add(sample, seconds):
        counted.append(seconds)
        if sample != COLLECTION:
            processor.spend(100)
            gc.collect(0)

    sampler = StackSampler(add)
    with sampler.running():
        sampler.begin_frame()
        processor.spend(2)
        assert sampler.end_frame() == 2
    assert sum(counted) == 2


def test_a_collection_in_another_thread_is_not_timed_by_that_threads_clock(sampler, samples):
    thread = threading.Thread(target=gc.collect, args=[0])
    gc.collect(0)  # so that none is due in this thread
    with sampler.timing():
        sampler.begin_frame()
        thread.start()
        thread.join()
        sampler.end_frame()
    assert samples == []
