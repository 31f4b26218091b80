"""How to measure the characteristic curve of a component, a machine or a material."""

from plotchain.suites.v1.reference.plot import Plot


def iv_resistor(plot: Plot) -> dict[str, float]:
    x, y = plot.dot()
    return {"resistance_ohm": plot.x(x) / plot.y(y), "cp_voltage_v": plot.x(x), "cp_current_a": plot.y(y)}


def iv_diode(plot: Plot) -> dict[str, float]:
    target = plot.dashed_row()
    x, y = plot.dot()
    return {
        "target_current_a": plot.y(target),
        "turn_on_voltage_v_at_target_i": plot.x(plot.steep_curve.height(target)),
        "cp_voltage_v": plot.x(x),
        "cp_current_a": plot.y(y),
    }


def transfer_characteristic(plot: Plot) -> dict[str, float]:
    rail, zero = plot.curve.final_level(), plot.y.pixel(0)
    knee = plot.x(plot.curve.reaching(rail, beyond=1.8 * (zero - rail), within=0.2 * (zero - rail)))
    return {"small_signal_gain": plot.y(rail) / knee, "saturation_v": plot.y(rail), "cp_vin_at_saturation": knee}


def torque_speed(plot: Plot) -> dict[str, float]:
    x, y = plot.dot()
    return {
        "stall_torque_nm": plot.y(plot.curve.height(plot.x.pixel(0), 60)),
        "no_load_speed_rpm": plot.x(plot.curve.reaching(plot.y.pixel(0), beyond=0, within=150)),
        "cp_speed_q_rpm": plot.x(x),
        "cp_torque_at_speed_q_nm": plot.y(y),
    }


def pump_curve(plot: Plot) -> dict[str, float]:
    shutoff = plot.y(plot.curve.height(plot.x.pixel(0), 40))
    operating = plot.dashed_column()
    return {
        "head_at_qop_m": plot.y(plot.curve.height(operating)),
        "q_at_half_head_m3h": plot.x(plot.curve.reaching(plot.y.pixel(shutoff / 2), beyond=-15, within=15)),
        "cp_shutoff_head_m": shutoff,
        "cp_qmax_m3h": plot.x(plot.curve.reaching(plot.y.pixel(0), beyond=0, within=50)),
        "cp_qop_m3h": plot.x(operating),
    }


def stress_strain(plot: Plot) -> dict[str, float]:
    top_x, top_y = plot.dot()
    origin_x, origin_y = plot.x.pixel(0), plot.y.pixel(0)
    rises, advances = plot.steep_curve.xs - origin_y, plot.steep_curve.ys - origin_x
    elastic = (rises > 0.2 * (top_y - origin_y)) & (rises < 0.45 * (top_y - origin_y))
    modulus = rises[elastic].sum() / advances[elastic].sum()
    offset = plot.x.pixel(0.002)
    yield_x = plot.curve.smoothed(1.5).crossings(origin_y + modulus * (plot.curve.xs - offset))[-1]
    return {
        "yield_strength_mpa": plot.y(origin_y + modulus * (yield_x - offset)),
        "uts_mpa": plot.y(top_y),
        "fracture_strain": plot.x(plot.curve.xs[-1]),
        "cp_yield_strain": plot.x(yield_x),
        "cp_uts_strain": plot.x(top_x),
    }


def sn_curve(plot: Plot) -> dict[str, float]:
    limit = plot.curve.final_level()
    return {
        "stress_at_1e5_mpa": plot.y(plot.curve.height(plot.x.pixel(1e5))),
        "endurance_limit_mpa": plot.y(limit),
        "cp_stress_at_1e3_mpa": plot.y(plot.curve.height(plot.x.pixel(1e3))),
        "cp_knee_cycles": plot.x(plot.curve.reaching(limit, beyond=1.5, within=10)),
    }
