"""Prove a course's tests on known mistakes, right alternatives and generated mutants."""
