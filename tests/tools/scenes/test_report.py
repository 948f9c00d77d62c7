from pathlib import Path

from support.scenes import Project


def test_the_report_draws_a_scene_and_gives_the_sizes_of_linked_files(here):
    project = Project()
    project.background("sky", cells=(64, 32), tiles=2)
    project.scene("day", backgrounds=["sky"])
    assert project.build(report="report.html")["errors"] == []
    page = Path("report.html").read_text()
    compiled, linked = (Path("build", table, "sky/sky.map").stat().st_size for table in ("tiles", "linked"))
    assert linked < compiled
    assert f'<td>sky.map<td class="number">{linked:,}<' in page
    assert 'alt="scenes/day memory"' in page
