<?php

namespace VouchReporter;

/** From version 10 on, PHPUnit can log its events as text. They are read when its process ends. */
final class EventLog
{
    private const STATUSES = [
        'Passed' => 'passed',
        'Failed' => 'failed',
        'Errored' => 'failed',
        'Skipped' => 'skipped',
        'Marked Incomplete' => 'skipped',
    ];

    public static function attach(): ?string
    {
        $run = Run::begin();
        if ($run === null) {
            return null;
        }
        register_shutdown_function(static function () use ($run): void {
            self::read($run, "{$run->path}.log");
            $run->close();
        });
        return "--log-events-text={$run->path}.log";
    }

    private static function read(Run $run, string $path): void
    {
        $log = is_file($path) ? fopen($path, 'r') : false;
        $statuses = [];
        $isOpen = false;
        while ($log && ($line = fgets($log)) !== false) {
            // The name of a data set may span lines.
            if (preg_match('/^Test (Passed|Failed|Errored|Skipped|Marked Incomplete) \((.+?)\)?\r?$/', $line, $match)) {
                $outcome = [$match[2], self::STATUSES[$match[1]]];
                $last = count($statuses) - 1;
                // A test that has passed may still fail in its tearDown.
                $isSameTest = $isOpen && $statuses[$last][0] === $outcome[0];
                if (!$isSameTest || $statuses[$last][1] !== 'failed') {
                    $statuses[$isSameTest ? $last : $last + 1] = $outcome;
                }
                $isOpen = true;
            } elseif (preg_match('/^Test Suite Skipped \(([^,]+),/', $line, $match)) {
                $statuses[] = [$match[1], 'skipped'];
            } elseif (strpos($line, 'Test Preparation Started (') === 0) {
                $isOpen = false;
            } elseif (preg_match('/^((Before First|After Last) Test Method (Errored|Failed)|Test Triggered PHPUnit Error) \(/', $line)) {
                $run->failure();
            }
            $run->hasFinished = strpos($line, 'PHPUnit Finished (') === 0;
        }
        foreach ($statuses as [$id, $status]) {
            $run->test(self::nameOf($id), $status);
        }
    }

    /** Spells `Class::method#set` as the console does. */
    private static function nameOf(string $id): string
    {
        if (!preg_match('/^([^#]+::\w+)#(.*)$/', $id, $match)) {
            return $id;
        }
        return "$match[1] with data set " . (preg_match('/^\d+$/', $match[2]) ? "#$match[2]" : "\"$match[2]\"");
    }
}
